"""Which language a text is in."""

from functools import cache, lru_cache
from typing import Any

ENGLISH = "English"
_NAMES = {
    **{"en": ENGLISH, "fr": "French", "de": "German", "es": "Spanish", "it": "Italian"},
    **{"pt": "Portuguese", "nl": "Dutch", "sv": "Swedish", "da": "Danish", "no": "Norwegian"},
    **{"fi": "Finnish", "pl": "Polish", "cs": "Czech", "hu": "Hungarian", "ro": "Romanian"},
    **{"ru": "Russian", "uk": "Ukrainian", "tr": "Turkish", "el": "Greek", "ar": "Arabic"},
    **{"fa": "Persian", "he": "Hebrew", "hi": "Hindi", "bn": "Bengali", "ta": "Tamil"},
    **{"zh": "Chinese", "ja": "Japanese", "ko": "Korean", "th": "Thai", "vi": "Vietnamese"},
    "id": "Indonesian",
}
_CLEAR_LEAD = 12
"""In log-odds over English. A few words, such as "Tom dies", can pass for anything."""
_MOST_CHARACTERS = 1000


@cache
def _identifier() -> Any:
    import py3langid  # type: ignore[import-untyped]

    py3langid.set_languages(list(_NAMES))
    return py3langid


@lru_cache(maxsize=8192)
def language_of(text: str) -> str:
    """Its name in English. A text that is too short to tell counts as English."""
    words = text[:_MOST_CHARACTERS].split()
    if any(word.isascii() and word.islower() for word in words):
        # Renée and François are at home in any language.
        words = [word for word in words if word.isascii() or not word.istitle()]
    odds = dict(_identifier().rank(" ".join(words)))
    best = max(odds, key=odds.__getitem__)
    return _NAMES[best] if odds[best] - odds["en"] >= _CLEAR_LEAD else ENGLISH


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH
