from datetime import datetime, time

import pytest

from ownhand.formats.cells import shown

DAY = datetime(2027, 3, 4, 15, 6)


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (1234, "00000", "01234"),
        (1234.0, "General", "1234"),
        (0.1 + 0.2, "General", "0.3"),
        (1234.565, '"£"#,##0.00', "£1,234.57"),
        (5, "#,##0.00\\ [$€-40C]", "5.00 €"),
        (-5, "0.00_);\\(0.00\\)", "(5.00)"),
        (-2.5, "0.0#", "-2.5"),
        (0.125, "0.0%", "12.5%"),
        (5550142, "000\\-0000", "555-0142"),
        (DAY, "dd/mm/yyyy", "04/03/2027"),
        (DAY, "[$-409]dddd, mmmm d, yyyy;@", "Thursday, March 4, 2027"),
        (DAY, "d-mmm-yy h:mm AM/PM", "4-Mar-27 3:06 PM"),
        (time(9, 5), "hh:mm", "09:05"),
        ("=1+1", "General", "=1+1"),
    ],
)
def test_a_cell_appears_as_the_sheet_shows_it(value, pattern, text):
    assert shown(value, pattern) == text
