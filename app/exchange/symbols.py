"""The characters that Symbol, Wingdings and their like draw in place of letters."""

UNKNOWN = "◆"

_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA0))
_WINGDINGS = {0x20: " ", 0x4A: "☺", 0x4B: "😐", 0x4C: "☹", 0x76: "❖", 0xDF: "←", 0xE0: "→"}
"""Those that Word's AutoCorrect types, and the usual ornament."""


def is_symbolic(font: str) -> bool:
    return font.casefold() == "symbol" or "dings" in font.casefold()


def drawn(font: str, text: str, left_out: list[str]) -> str:
    """What `text` looks like in this font. A picture with no known character is listed."""
    table = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}.get(font.casefold(), {0x20: " "})
    codes = (ord(one) - 0xF000 if "\uf000" <= one <= "\uf0ff" else ord(one) for one in text)
    shown = "".join(
        table.get(code, UNKNOWN) if 0x20 <= code <= 0xFF else chr(code) for code in codes
    )
    if UNKNOWN in shown:
        left_out.append(f"A symbol in the font {font}; {UNKNOWN} stands in its place")
    return shown
