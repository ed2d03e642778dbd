"""Numbers as a writer types them in English: 12, 12th, twelve, twelfth or XII."""

import re

_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), 1)},
}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}

_TEN = rf"(?:{'|'.join(_TENS.split())})"
NUMBER = rf"(?:\d{{1,6}}|(?:{_TEN}[-\s])?(?:{'|'.join(_CARDINALS.split())})|{_TEN}|[ivxl]{{1,7}})\b"
ORDINAL = rf"(?:\d{{1,6}}(?:st|nd|rd|th)|(?:{_TEN}[-\s])?(?:{'|'.join(_ORDINALS.split())}))\b"


def value(word: str) -> int:
    """Of what `NUMBER` or `ORDINAL` matched."""
    word = word.lower()
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    if set(word) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in word]
        return sum(-n if n < m else n for n, m in zip(values, [*values[1:], 0], strict=True))
    return sum(_VALUES[part] for part in re.split(r"[-\s]", word))
