from datetime import date

import pytest

from app.core.dates import day_meant

A_TUESDAY = date(2030, 1, 1)


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("by Friday", date(2030, 1, 4)),
        ("vendredi", date(2030, 1, 4)),
        ("tomorrow", date(2030, 1, 2)),
        ("in two weeks", date(2030, 1, 15)),
        ("3 March", date(2030, 3, 3)),
        ("by the end of January", None),
        ("yesterday", None),
        ("when I can", None),
        ("", None),
    ],
)
def test_only_words_that_name_a_coming_day_give_a_date(words, day):
    assert day_meant(words, A_TUESDAY) == day
