"""The benchmarks' inputs. Ownhand makes them itself, from words drawn at random."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from wordfreq import top_n_list

import ownhand

PAGE = 1900  # characters


def prose(characters: int, seed: int = 0) -> str:
    """Sentences of English words at about their real frequencies."""
    words = [word for word in top_n_list("en", 8000) if word.isascii() and word.isalnum()]
    odds = 1 / np.arange(8, len(words) + 8)
    drawn = np.random.default_rng(seed).choice(words, (characters // 30 + 1, 12), p=odds / odds.sum())
    return " ".join(" ".join(row).capitalize() + "." for row in drawn)[:characters]


def make_inputs() -> None:
    """In the working folder. A number in a name is a count of pages or of rows."""
    Path("line.txt").write_text(prose(60))
    for pages in (1, 10, 100):
        Path(f"{pages}.txt").write_text(prose(pages * PAGE))
    texts = [prose(1300, seed) for seed in range(10)]
    sheets = [ownhand.write(text, "brisk", seed=1, ruling="lined").pages[0] for text in texts]
    for pages in (1, 10):
        for kind in ("inkml", "pdf"):
            ownhand.Document(tuple(sheets[:pages])).save(f"note{pages}.{kind}")
    picture = ownhand.Document((sheets[0],)).encode("png", ownhand.Saving(355))[0]
    Image.open(io.BytesIO(picture)).convert("RGB").save("photo.jpg", quality=90)
    notes = (ownhand.write(prose(200, seed), seed=1).pages[0] for seed in range(100))
    ownhand.Document(tuple(notes)).save("notes100.pdf")
    ownhand.learn("note1.inkml").save("me.hand")
    ownhand.learn("photo.jpg").save("photo.hand")
    ownhand.learn(ownhand.write(texts[0][:110], "brisk", seed=1).pages[0].ink).save("small.hand")
    for words in (10, 100):
        Path(f"letter{words}.txt").write_text("Dear {Name},\n" + " ".join(prose(900).split()[: words - 2]))
    for rows in (100, 1000, 10_000):
        Path(f"{rows}.csv").write_text("Name\n" + "".join(f"Guest{number}\n" for number in range(rows)))
    marks = ownhand.write("\n".join(" ".join(row) for row in ("0123456789" * 2,) * 12), "neat", seed=1, size=3)
    marks.save("marks.png")
    Path("marks.txt").write_text(marks.text)
