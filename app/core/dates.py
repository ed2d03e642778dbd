"""The day that some words mean, such as "by Friday" or "in two weeks"."""

from datetime import date, datetime, time

_LANGUAGES = ("en", "fr", "de", "es", "it", "pt", "nl")


def day_meant(words: str, said_on: date) -> date | None:
    """None unless they name a day that is still to come. A month alone names none."""
    if not words:
        return None
    # Slow to import.
    from dateparser.date import DateDataParser  # type: ignore[import-untyped]
    from dateparser.search import search_dates  # type: ignore[import-untyped]

    settings = {"RELATIVE_BASE": datetime.combine(said_on, time()), "PREFER_DATES_FROM": "future"}
    parser = DateDataParser(_LANGUAGES, settings=settings)
    for phrase, moment in search_dates(words, languages=_LANGUAGES, settings=settings) or ():
        day: date = moment.date()
        if day >= said_on and parser.get_date_data(phrase).period not in ("month", "year"):
            return day
    return None
