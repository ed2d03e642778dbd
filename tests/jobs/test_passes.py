"""The passes over a manuscript through the API, on scripted models."""

import pytest

from app.core.errors import ModelError
from app.engine.abilities import Models, Verdict
from app.engine.shapes import Text
from app.moves.interrogate.from_the_book import NOT_SAID
from tests import books
from tests.books import spaced
from tests.scripted import (
    SUPPORTS,
    UNRELATED,
    ScriptedJudge,
    ScriptedWriter,
    credulous,
    literal,
    objecting_to,
    scripted,
)

CHIMNEYS = ("The mill had three chimneys.", "Smoke rose from the five chimneys of the mill.")


class Copying(ScriptedWriter):
    """Words a fact by copying its line, unless it has to open in a certain way."""

    def _reply_in(self, prompt, shape):
        if len(shape) == 1 and not isinstance(shape[0], Text):
            return "Tom is Mara's cousin." if "cousin" in prompt[-1].text else "Nothing"
        return prompt[-1].text.partition("Line: ")[2].partition("\n")[0].rstrip(".") + "."


def counting_chimneys(passage, claim):
    if "chimneys" not in passage or "chimneys" not in claim:
        return UNRELATED
    return (
        SUPPORTS if ("five" in passage) == ("five" in claim) else objecting_to("")(passage, claim)
    )


def copying(rule):
    return Models(Copying(answers=("woman",)), ScriptedJudge(rule))


def test_continuity_shows_both_sentences_and_a_deliberate_one_stays_silent(open_mentat):
    mentat = open_mentat(copying(counting_chimneys))
    project, (one, _, three) = books.write(mentat)
    result = mentat.result(f"{project}/continuity")
    [finding] = result["findings"]
    assert (finding["prose_id"], finding["quote"]) == (three, CHIMNEYS[1])
    assert finding["against"] == {"id": one, "kind": "prose", "quote": CHIMNEYS[0]}
    assert (result["unchecked"], mentat.get(f"{project}/proposals")) == ([], [])
    assert mentat.result(f"/prose/{one}/continuity")["findings"] == []
    mentat.patch(f"/findings/{finding['id']}", settled=True)
    assert mentat.result(f"/prose/{three}/continuity")["findings"] == []


def test_continuity_holds_a_scene_against_a_note(open_mentat):
    mentat = open_mentat(copying(counting_chimneys))
    project, _ = books.write(mentat, CHIMNEYS[1:])
    note = mentat.post(f"{project}/notes", text=f"Saltby is small. {CHIMNEYS[0]}")
    [finding] = mentat.result(f"{project}/continuity")["findings"]
    assert finding["against"] == {"id": note["id"], "kind": "note", "quote": CHIMNEYS[0]}


def test_a_second_pass_asks_the_model_only_about_what_was_edited(open_mentat):
    mentat = open_mentat(copying(counting_chimneys))
    project, (_, two, _) = books.write(mentat)
    mentat.result(f"{project}/continuity")
    asked = len(mentat.models.writer.prompts)
    mentat.patch(f"/prose/{two}", text=f"{books.FERRY[1]}\n\nIt rained.", revision=1)
    assert len(mentat.result(f"{project}/continuity")["findings"]) == 1
    assert len(mentat.models.writer.prompts) == asked > 0


def test_what_continuity_cannot_read_is_never_called_checked(open_mentat):
    mentat = open_mentat(copying(counting_chimneys))
    french = "Elle est rentrée chez elle par le dernier bateau, et personne ne l'attendait."
    project, (_, dream, abroad) = books.write(mentat, [*CHIMNEYS, french])
    mentat.patch(f"/prose/{dream}", tags=["dream"], revision=1)
    result = mentat.result(f"{project}/continuity")
    assert result["findings"] == []
    assert [one["prose_id"] for one in result["unchecked"]] == [dream, abroad]


def test_a_pass_that_fails_leaves_its_scenes_unread(open_mentat):
    def broken(passage, claim):
        raise ModelError("The judge gave nothing.")

    mentat = open_mentat(copying(broken))
    project, _ = books.write(mentat)
    assert mentat.error(f"{project}/continuity") == "The judge gave nothing."
    assert "not been read" in mentat.client.get(f"{project}/continuity").text


@pytest.mark.parametrize("route", ["continuity", "distill", "interrogate"])
def test_a_pass_over_nothing_says_what_to_do(mentat, route):
    assert "no manuscript" in mentat.error(f"{mentat.project()}/{route}")


def telling_of_kin(passage, claim):
    return SUPPORTS if "related" in claim and "cousin" in passage else literal(passage, claim)


def test_the_story_bible_waits_for_approval_and_then_reaches_the_model(open_mentat):
    mentat = open_mentat(copying(telling_of_kin))
    project, (_, two, _) = books.write(mentat)
    proposals = {one["text"]: one for one in mentat.result(f"{project}/distill")["proposals"]}
    assert {"Mara", "Tom", "Saltby"} <= proposals.keys()
    assert mentat.get(f"{project}/bible") == []
    mentat.post(f"/proposals/{proposals['Tom']['id']}/approve")
    [tom] = mentat.get(f"{project}/bible")
    cousin = "Tom is Mara's cousin."
    assert tom["aliases"] == ["Tom Reed"]
    cited = [(one["text"], one["prose_id"], one["quote"]) for one in tom["facts"]]
    assert cited == [(cousin, two, "Tom was Mara's cousin.")]
    assert "Tom" not in {one["text"] for one in mentat.result(f"{project}/distill")["proposals"]}
    mentat.models.writer.prompts.clear()
    mentat.ended(mentat.post(f"{mentat.session(project)}/interrogate", text="Tom Reed leaves."))
    assert cousin in mentat.models.writer.prompts[0][-1].text


def test_a_fact_that_its_sentence_does_not_bear_out_is_never_proposed(open_mentat):
    mentat = open_mentat(
        scripted("Tom is the cousin of Mara and a spy.", judge=ScriptedJudge(telling_of_kin))
    )
    project, _ = books.write(mentat)
    for proposal in mentat.result(f"{project}/distill")["proposals"]:
        mentat.post(f"/proposals/{proposal['id']}/approve")
    assert mentat.models.writer.prompts
    assert [one["facts"] for one in mentat.get(f"{project}/bible") if one["name"] == "Tom"] == [[]]


def asked(open_mentat, rule, *replies):
    mentat = open_mentat(
        scripted("story", *replies, judge=ScriptedJudge(rule), answers=("question",))
    )
    project, ids = books.write(mentat)
    session = mentat.session(project)
    return mentat.ended(mentat.post(f"{session}/interrogate", text="Who burned the letters?")), ids


def test_an_answer_carries_the_books_own_sentence(open_mentat):
    job, (_, two, _) = asked(open_mentat, credulous, "Mara burned the letters on the beach.")
    assert job["result"]["text"] == "Mara burned the letters on the beach."
    quote = job["result"]["quotes"][0]
    assert (quote["prose_id"], spaced(quote["quote"])[:22]) == (two, "She burned the letters")


def test_an_invented_quote_never_reaches_the_writer(open_mentat):
    job, _ = asked(open_mentat, credulous, "Mara said “I hate you all” and burned them.")
    assert (job["state"], job["result"]) == ("failed", None)


def test_an_answer_that_the_passage_refutes_is_not_given(open_mentat):
    job, _ = asked(open_mentat, objecting_to("vicar"), "The vicar burned them.")
    assert (job["result"]["text"], job["result"]["quotes"]) == (NOT_SAID, [])
    assert spaced(job["result"]["nearest"][0]["quote"]).startswith("She burned the letters")


def test_a_check_ticks_only_the_promise_that_a_sentence_keeps(open_mentat):
    def confirming(passage, claim):
        return Verdict(0.9999, 0.0001, 0) if literal(passage, claim) is SUPPORTS else UNRELATED

    def kind(prompt, labels):
        return "ban" if "never" in prompt[-1].text else labels[0]

    mentat = open_mentat(scripted(judge=ScriptedJudge(confirming), pick=kind))
    project, _ = books.write(mentat)
    wordings = ("Mara throws the key.", "Mara throws the key in chapter 1.", "Tom never sings.")
    for text in wordings:
        mentat.post(f"{project}/intents", text=text)
    statuses = [
        (one["status"], one["quote"]) for one in mentat.result(f"{project}/check")["intents"]
    ]
    kept = "Mara threw the key into the sea, and left Saltby by the morning boat."
    assert statuses == [("kept", kept), ("not_found", None), ("clear", None)]


def test_consequences_list_the_passages_and_the_intents_that_would_break(open_mentat):
    def burning(passage, claim):
        clashes = "burned" in passage + claim and "never" in passage + claim
        return objecting_to("")(passage, claim) if clashes else UNRELATED

    mentat = open_mentat(scripted(judge=ScriptedJudge(burning)))
    project, (_, two, _) = books.write(mentat)
    old = mentat.post(f"{project}/intents", text="Mara has burned the letters.")
    new = mentat.post(f"{project}/intents", text="Mara never burns the letters on the beach.")
    result = mentat.result(f"/intents/{new['id']}/consequences")
    assert [(one["prose_id"], one["quote"][:10]) for one in result["passages"]] == [
        (two, "She burned")
    ]
    assert ([one["id"] for one in result["intents"]], result["facts"]) == ([old["id"]], [])
