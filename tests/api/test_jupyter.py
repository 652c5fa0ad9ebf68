"""What a notebook shows."""

from lxml import etree

import ownhand
from ownhand.formats.documents.text_layer import ReadLine, ReadPage, ReadWord


def test_a_hand_shows_a_sentence():
    neat, flowing = (etree.fromstring(ownhand.Hand.load(name)._repr_svg_().encode()) for name in ("neat", "flowing"))
    assert neat.findall(".//{*}path")[-1].get("d") != flowing.findall(".//{*}path")[-1].get("d")


def test_a_reading_shows_its_text_and_marks_doubtful_words():
    box = (0, 0, 10, 10)
    line = ReadLine((ReadWord("<b>&", box, 0.99), ReadWord("chairs", box, 0.3)))
    shown = etree.HTML(ownhand.Reading((ReadPage(box, "pixel", 0, (line,)),), b"")._repr_html_())
    assert "".join(shown.itertext()) == "<b>& chairs"
    assert [mark.text for mark in shown.iter("mark")] == ["chairs"]
