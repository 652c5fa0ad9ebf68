import numpy as np
import pytest

import ownhand
from ownhand import OptionError, TextError

ADDRESS = [
    "Dr and Mrs Bartholomew Featherstonehaugh",
    "Calle de Alcalá 142",
    "Escalera B, 3 izq.",
    "Barrio de Goya",
    "28009 Madrid",
    "Spain",
]
SENDER = ["Ada Byron", "12 Ockham Road", "Guildford GU1 3NT", "United Kingdom"]


def write(text, **options):
    return ownhand.write(text, "elegant", seed=1, engine="spline", **{"paper": "dl", **options})


def bounds(lines):
    points = np.vstack([word.ink.points for line in lines for word in line.words])
    return *points.min(0), *points.max(0)


@pytest.mark.parametrize(
    "paper", [{"paper": name} for name in ("dl", "c5", "C6", "no10")] + [{"paper": "184x133mm", "envelope": True}]
)
def test_both_addresses_are_whole_and_in_their_zones(paper):
    (page,) = write("\n".join(ADDRESS), return_address="\\n".join(SENDER), **paper).pages
    assert page.text.splitlines() == ADDRESS + SENDER
    left, top, right, bottom = bounds(page.lines[:6])
    assert left > 15 and right < page.width - 15
    assert max(40, page.height - 2.75 * 25.4) < top and bottom < page.height - 25.4 * 5 / 8
    _, _, right, bottom = bounds(page.lines[6:])
    assert right < page.width - 74 and bottom < 40


def test_what_empty_fields_leave_is_tidied_and_markdown_is_not_parsed():
    assert (
        write("\n  Jo Bloggs\n\n \n12. Stock\n, Leeds , ,  LS1\\nUK\n", markup=True).text
        == "Jo Bloggs\n12. Stock\nLeeds, LS1\nUK"
    )


def test_a_line_of_an_address_is_never_broken():
    with pytest.raises(TextError, match="mm too wide"):
        write("very long " * 12, paper="c6")
    with pytest.raises(TextError, match="use --fit"):
        write("\n".join(ADDRESS), fit=False)


def test_a_long_name_narrows_where_it_cannot_shrink():
    (page,) = write(ADDRESS[0], paper="a4", wrap=False, size=2).pages
    natural_width = np.ptp(page.ink.points[:, 0])
    (page,) = write(ADDRESS[0], box=(10, 10, 0.85 * natural_width, 30), size=2, min_size=2).pages
    assert (page.width, page.text) == (220, ADDRESS[0])
    assert np.ptp(page.ink.points[:, 0]) == pytest.approx(0.84 * natural_width, rel=0.02)


def test_a_return_address_on_one_line_wraps_at_last():
    sender = "Ada and Tom Byron, The Old Rectory, 12 Ockham Road, Guildford GU1 3NT"
    assert write("Jo", paper="c6", return_address=sender).text.split() == ["Jo", *sender.split()]


def test_an_envelope_may_have_only_its_sender_or_be_plain_paper():
    assert write("", return_address="Ada").text == "Ada"
    assert bounds(write("Jo", envelope=False).pages[0].lines)[1] < 25


@pytest.mark.parametrize(
    "options", [{"paper": "a4", "return_address": "Ada"}, {"fold": True}, {"paper": "50x50mm", "envelope": True}]
)
def test_what_is_no_envelope_is_refused(options):
    with pytest.raises(OptionError, match="envelope"):
        write("Jo", **options)
