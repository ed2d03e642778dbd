import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.errors import Invalid, MentatError, TooMuch
from app.core.paths import asset
from app.core.words import Move
from app.voice_card.bans import Ban
from app.voice_card.card import Angle, Card, Occasion

MINE = """\ufeff# Mine\r
For the harbour book.\r
\r
> Not a rule.\r
## Rules\r
- Be brief,\r
  and kind.\r
## Bans for Distill:\r
* "tapestry"\r
## Ask first about\r
1. First principles\r
## Stock phrases\r
- When I am stuck: Breathe: it passes.\r
"""


def test_a_card_is_read_as_a_person_would_read_it():
    card = Card.parse(MINE)
    assert (card.name, card.description) == ("Mine", "For the harbour book.")
    assert card.guidance(None) == "- Be brief, and kind."
    assert card.angles == (Angle.FIRST_PRINCIPLES,)
    assert card.phrases_for(Occasion.STUCK) == ["Breathe: it passes."]


def test_a_scoped_ban_binds_one_move():
    card = Card.parse(MINE)
    assert [ban.text for ban in card.bans_in(Move.DISTILL)] == ["tapestry"]
    assert card.bans_in(Move.INTERROGATE) == []
    assert "tapestry" in card.guidance(Move.DISTILL)
    assert "tapestry" not in card.guidance(None) + card.guidance(Move.INTERROGATE)


@pytest.mark.parametrize("name", ["default", "gentle", "sharp"])
def test_each_template_bans_both_tics_and_keeps_its_own_bans(name):
    card = Card.parse((asset("voice_cards") / f"{name}.md").read_text("utf-8"))
    bans = card.bans_in(Move.INTERROGATE)

    def broken(text):
        return any(list(ban.places(text)) for ban in bans)

    assert card.name == name.title()
    assert broken("Yes—no.") and broken("It's not a plot, it's a mood.")
    assert not any(broken(phrase) for _, phrase in card.phrases)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "empty"),
        ("Be brief.", "Line 1 .* name"),
        ("# A\n\n## Bnas\n- x", "Line 3 .* Rules, Bans"),
        ("# A\n## Rules for chatting", "Line 2 .* interrogate, distill"),
        ("# A\n## Bans\ndelve", "Line 3 .* start it with"),
        ("# A\n## Bans\n- X, Y", "Line 3 .* ban everything"),
        ("# A\n## Bans\n- " + "so " * 99, "Line 3 .* 160"),
        ("# A\n## Ask first about\n- commas", "Line 3 .* purpose"),
        ("# A\n## Stock phrases\n- Good.", "Line 3 .* occasion"),
    ],
)
def test_a_line_that_would_do_nothing_is_named(source, cause):
    with pytest.raises(Invalid, match=cause):
        Card.parse(source)


def test_a_card_too_long_for_a_prompt_is_refused():
    with pytest.raises(TooMuch):
        Card.parse("# A\n" + "- Be brief.\n" * 1000)


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["## Bans", "## Stock phrases", "- ", "  ", "\n"]) | st.text()))
def test_any_text_is_a_card_or_a_clear_error(parts):
    try:
        card = Card.parse("# A\n" + "".join(parts))
    except MentatError as error:
        assert "voice card" in str(error)
    else:
        assert len(card.bans_in(Move.CHECK)) <= len(card.bans)


TIC = "it's not an X, it's a Y"


@pytest.mark.parametrize(
    ("ban", "text", "broken"),
    [
        (TIC, "It’s not a plot, it’s a mood.", True),
        (TIC, "It isn't about the fire; it is about guilt.", True),
        (TIC, "That's not an ending. It's an exit.", True),
        (TIC, "This is not grief - it's pride.", True),
        (TIC, "It's not clear why it's Mara.", False),
        (TIC, "It is a plot, it is not a mood.", False),
        ("delve", "Try DELVING deeper.", True),
        ("delve", "ｄｅｌｖｅ", True),
        ("art", "Start the party.", False),
        ("great question", "A great, great... question", False),
        ("great question", "Great\nquestion!", True),
        ("em-dashes", "a -- b", True),
        ("em-dashes", "pages 3–4, well-made", False),
        ("no semicolons", "a; b", True),
        ("(a+)+$", "a" * 50, False),
        (":)", "Fine :)", True),
        ("总之", "我觉得总之很好", True),
    ],
)
def test_what_a_ban_catches(ban, text, broken):
    assert bool(list(Ban(ban).places(text))) is broken


def test_a_pattern_made_to_backtrack_still_finishes():
    assert list(Ban("X so " * 25 + "end").places("so " * 200)) == []
