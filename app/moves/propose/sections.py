"""Empty scenes for the writer's notes. The model gives titles and places, and writes no prose."""

from collections.abc import Sequence
from string import ascii_uppercase

from app.context.book import Book
from app.context.book_search import BookSearch
from app.context.project_state import Entry, ProjectState
from app.core.errors import Invalid
from app.core.languages import language_of
from app.core.text import count_words, counted, excerpt
from app.core.watch import Silent, Watch
from app.core.words import Move, NoteState, ProposalKind
from app.engine.abilities import Models
from app.engine.shapes import Text
from app.moves.asking import Ask, answer, likeliest
from app.moves.changes import NewSection, NewSections
from app.moves.propose.dictation.titles import title
from app.moves.results import Suggestion
from app.voice_card.forms import require_language
from app.voice_card.gate import Gate, Refused

_SECTIONS = Ask("moves/propose", "sections")
_SECTION = Ask("moves/propose", "section")
_SIDE = Ask("moves/propose", "side")
_LABEL = "Sections: "
FEWEST_NOTES, _MOST_NOTES, _NOTES_FOR_THE_TITLES = 3, 300, 40
_FEWEST_SECTIONS, _MOST_SECTIONS, _MOST_TITLE_WORDS = 2, 10, 9
_NOTE_CHARACTERS, _MOST_CHARACTERS = 200, 500
_PASSAGES_RANKED, _RELATED = 20, -6.0


def outline_from_notes(project_state: ProjectState, models: Models, watch: Watch) -> Suggestion:
    notes = [one for one in project_state.entries if one.state is not NoteState.NOT_YET]
    if len(notes) < FEWEST_NOTES:
        raise Invalid(f"An outline needs at least {FEWEST_NOTES} notes or intents to arrange.")
    if len(notes) > _MOST_NOTES:
        raise Invalid(f"An outline can arrange {_MOST_NOTES} notes, and there are {len(notes):,}.")
    titles = _titles(notes, project_state, models, Silent(watch))
    lettered = list(zip(ascii_uppercase, titles, strict=False))
    held: list[list[Entry]] = [[] for _ in range(len(titles) + 1)]
    for done, note in enumerate(notes):
        watch.progress(done, len(notes))
        asked = _SECTION(sections=lettered, note=excerpt(note.text, _MOST_CHARACTERS))
        labels = [*ascii_uppercase[: len(titles)], "X"]
        held[likeliest(asked, labels, models.writer, watch)].append(note)
    sections = tuple(_section(*each) for each in zip(titles, held, strict=False) if each[1])
    if not sections:
        raise Invalid("These notes have too little in common to make an outline.")
    text = f"Make {counted(len(sections), 'section')} from the notes."
    change = NewSections(sections, tuple(note.id for note in held[-1]))
    return Suggestion(ProposalKind.SECTIONS, text, (), change=change)


def scene_for_note(
    project_state: ProjectState, note: Entry, book: Book, models: Models, watch: Watch
) -> Suggestion:
    called = title(note.text, project_state.voice, models, watch) or excerpt(note.text).rstrip(".")
    after_id = _scene_before(excerpt(note.text, _MOST_CHARACTERS), book, models, watch)
    change = NewSections((_section(called, [note]),), after_id=after_id)
    text = f"Make an empty place for it, “{called}”."
    return Suggestion(ProposalKind.SECTIONS, text, (), note_id=note.id, change=change)


def _section(called: str, notes: Sequence[Entry]) -> NewSection:
    return NewSection(called, tuple(one.id for one in notes), "\n".join(one.text for one in notes))


def _titles(
    notes: Sequence[Entry], project_state: ProjectState, models: Models, watch: Watch
) -> list[str]:
    sample = notes[:: -(-len(notes) // _NOTES_FOR_THE_TITLES)]
    shown = [excerpt(note.text, _NOTE_CHARACTERS) for note in sample]
    gate = Gate(project_state.voice, Move.PROPOSE, [note.text for note in notes])

    def read(reply: str) -> list[str]:
        parts = (part.strip(' ."“”*') for part in reply.removeprefix(_LABEL.rstrip()).split(";"))
        titles = list(dict.fromkeys(map(gate.vet, filter(None, parts))))
        if not _FEWEST_SECTIONS <= len(titles) <= _MOST_SECTIONS:
            raise Refused("it was not three to six titles with semicolons between them")
        if max(map(count_words, titles)) > _MOST_TITLE_WORDS:
            raise Refused("a title was too long")
        require_language(" ".join(titles), language_of(" ".join(shown)))
        return titles

    shape = (_LABEL, Text(_MOST_CHARACTERS))
    return answer(_SECTIONS(notes=shown), shape, read, "outline", models.writer, watch)


def _scene_before(idea: str, book: Book, models: Models, watch: Watch) -> str | None:
    """Beside the scene that it has most to do with. With none, it ends the manuscript."""
    search = BookSearch(book, models.judge, watch)
    near = [hit.passage for hit in search.passages_about(idea, idea, None)[:_PASSAGES_RANKED]]
    relevance = search.rank(idea, [*map(book.join, near)])
    if not near or max(relevance) < _RELATED:
        return None
    passage = near[relevance.index(max(relevance))]
    order = [scene.id for scene in book.scenes]
    at = order.index(book.scene_of(passage.start).id)
    asked = _SIDE(passage=book.join(passage), idea=idea)
    is_before = likeliest(asked, ("after", "before"), models.writer, watch)
    return order[max(at - is_before, 0)]
