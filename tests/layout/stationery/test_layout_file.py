import numpy as np
import pytest

import ownhand
from ownhand import Draft, FileError, OptionError, TextError

POSTCARD = """
paper = "postcard"
engine = "spline"

[[box]]
box = [8, 8, 66, 89]

[[box]]
text = "Jo Bloggs\\nLeeds"
box = "8cm,45,60,45"
hand = "me.hand"
Colour = "red"
size = "4mm"

[[box]]
text = "Greetings"
page = 2
box = [20, 30, 100, 40]
"""


@pytest.fixture
def layout(tmp_path):
    ownhand.Hand.load("neat").save(tmp_path / "me.hand")
    (path := tmp_path / "card.toml").write_text(POSTCARD, "utf-8-sig", newline="\r\n")
    return path


def test_each_box_has_its_own_text_pen_and_page(layout):
    front, back = ownhand.write("Wish you were here", layout=layout, seed=1).pages
    assert (front.width, front.height, back.text) == (148, 105, "Greetings")
    *message, name, town = front.lines
    assert " ".join(line.text for line in message) == "Wish you were here"
    assert (name.text, town.text, name.words[0].pen.colour) == ("Jo Bloggs", "Leeds", (255, 0, 0))
    assert message[0].words[-1].ink.points[:, 0].max() < 74 < 80 < name.words[0].ink.points[:, 0].min()


def test_a_box_is_written_as_it_would_be_alone():
    options = {"box": (10, 10, 60, 30), "size": 4, "pen": "pencil", "hand": "neat"}
    boxed = ownhand.write(layout=[{"text": "Seen", **options}], seed=1)
    assert boxed.encode("svg") == ownhand.write("Seen", seed=1, **options).encode("svg")


def test_a_draft_knows_only_the_words_of_the_first_box(layout):
    draft, hand = Draft(), ownhand.Hand.load("neat")
    first = ownhand.write("Hi", hand, layout=layout, draft=draft).pages[0]
    draft.forget(first.lines[1].words[0])
    second = ownhand.write("Hi", hand, layout=layout, draft=draft).pages[0]
    assert np.array_equal(first.lines[0].words[0].ink.points, second.lines[0].words[0].ink.points)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[box]]\nbox = [1, 2, 30, 40]\nsise = 3", "box 1: there is no key “sise”; did you mean “size”"),
        ("[[box]]\ntext = 'a'", "box 1: it has no place"),
        ("[[box]]\nbox = [1, 2, 30, 40]\ntext = 5", "box 1: the text must be a string"),
        ("[[box]]\nbox = [1, 2, 30, 40]\nhand = 5", "box 1: a file's name"),
        ("[[box]]\nbox = [1, 2, 30, 40]\npage = 0", "box 1: a page of 0"),
        ("fold = true\n[[box]]\nbox = [1, 2, 30, 40]", "as --fold"),
        ("[box]\nbox = [1, 2, 30, 40]", "no boxes"),
        ("[[box]\n", "line 1"),
    ],
)
def test_a_faulty_layout_is_refused_with_its_place(layout, content, message):
    layout.write_text(content)
    with pytest.raises(FileError, match=f"card.toml: .*{message}"):
        ownhand.write("Hi", layout=layout)


def test_nothing_that_the_user_gave_is_dropped(layout):
    with pytest.raises(OptionError, match="box 1 of the layout has no text"):
        ownhand.write(layout=layout)
    with pytest.raises(OptionError, match="its own text"):
        ownhand.write("Hi", layout=[{"text": "a", "box": (1, 1, 20, 20)}])
    with pytest.raises(OptionError, match="another paper"):
        ownhand.write("Hi", layout=layout, paper="a5")
    with pytest.raises(TextError, match="box 1: the text does not fit"):
        ownhand.write("Hi\n" * 40, layout=layout)
