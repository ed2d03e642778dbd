import pytest

from app.context.project_state import ProjectState
from app.core.errors import Invalid, ModelError
from app.core.text import count_words
from app.core.watch import Watch
from app.core.words import ProposalKind
from app.moves.propose import spar
from tests.moves.distill.sessions import turns
from tests.scripted import scripted

IDEA = "Mara burns the letters before the funeral."
DRAFT = "The stove drew well. Mr. Hale fed it one page at a time."


def drafted(models, request, *said):
    shown = []
    [draft] = spar(request, ProjectState(), turns(*said), models, Watch(), shown.append)
    assert "".join(shown) == draft.text
    return draft


def test_a_sparring_draft_is_only_a_proposal():
    draft = drafted(scripted(DRAFT), "", IDEA)
    assert (draft.kind, draft.text, draft.evidence) == (ProposalKind.SPARRING, DRAFT, (IDEA,))


def test_it_needs_a_subject_and_a_model_that_writes_one():
    with pytest.raises(Invalid, match="Say what the sparring draft should be of"):
        drafted(scripted(DRAFT), "")
    with pytest.raises(ModelError, match="no draft that can be used"):
        drafted(scripted("and then and then"), "", IDEA)


@pytest.mark.real
def test_the_starters_draft_is_a_paragraph_about_the_idea(recorded):
    draft = drafted(recorded, "Write a sparring draft of that.", IDEA)
    assert "letters" in draft.text
    assert 20 < count_words(draft.text) < 190
