"""Ask FairytaleQA's questions of its tales as one book. The answers are printed, to be graded.

python -m bench.ask FAIRYTALEQA.json [--skip N] [--count N] [--declines held_out] [--plainly]
python -m bench.ask HOUND.txt
"""

import json
import random
import time
from collections import Counter
from pathlib import Path

from app.context.book import Book, Scene
from app.context.project_state import ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import Role
from app.engine.abilities import Message
from app.engine.shapes import Text
from app.moves.asking import written
from app.moves.interrogate import Expects, from_the_book, understand
from app.moves.interrogate.from_the_book import NOT_SAID
from app.moves.results import Reply
from app.voice_card.card import Card
from bench import models as chosen
from bench.novels import as_book

_DATA = Path(__file__).with_name("data")
_VOICE = Path(__file__).parents[1] / "voice_cards" / "default.md"


def asked(question, book, models):
    """As a session does it."""
    state = ProjectState(voice=Card.parse(_VOICE.read_text("utf-8")))
    turns = [SessionTurn(Role.WRITER, question)]
    reply = None
    if understand(question, models, Watch()) is Expects.ANSWER:
        reply = from_the_book(state, turns, book, models, Watch(), lambda piece: None)
    return reply or Reply("(not taken for a question about the book)", None)


def asked_plainly(question, book, models):
    """Of the three passages that full-text search puts first."""
    passages = [book.passages[row] for row in list(book.index.with_any(question))[:3]]
    text = "\n\n".join([*map(book.join, passages), f"Answer briefly: {question}"])
    reply = written([Message("user", text)], (Text(200),), models.writer, Watch())
    return Reply(reply, None, quotes=tuple(book.quote(one.start) for one in passages))


def score_a_writers_questions(novel, models):
    """Whether each is taken for what it is, and its first quote is from the right chapter."""
    book, right = as_book(novel.read_text("utf-8")), Counter()
    cases = json.loads((_DATA / "book-questions.json").read_bytes())
    for case in cases:
        reply = asked(case["text"], book, models)
        chapters = [int(quote.prose_id.split()[1]) for quote in reply.quotes[:1]]
        is_right = (
            set(chapters) & set(case["chapters"]) if case["about_the_book"] else not reply.stance
        )
        right[case["about_the_book"]] += bool(is_right)
        print(f"{'right' if is_right else 'WRONG'} {case['text']} | {reply.text} {chapters}")
    asked_of_it = sum(case["about_the_book"] for case in cases)
    print(
        f"about the book {right[True]}/{asked_of_it}, not {right[False]}/{len(cases) - asked_of_it}"
    )


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--skip", type=int, default=380, help="the first ones were tuned on")
    parser.add_argument("--count", type=int, default=80)
    parser.add_argument("--declines", choices=("fit", "held_out"), default="held_out")
    parser.add_argument("--plainly", action="store_true")
    options = parser.parse_args()
    if options.file.suffix == ".txt":
        with chosen.loaded(options) as models:
            score_a_writers_questions(options.file, models)
        return
    data = json.loads(options.file.read_bytes())
    scenes = {
        f"{story}/{number}": text
        for story, tale in enumerate(data["stories"])
        for number, text in enumerate(tale["sections"])
    }
    book = Book([Scene(*each) for each in scenes.items()])
    questions = [one for one in data["questions"] if one["explicit"]]
    random.Random(1).shuffle(questions)
    questions = questions[options.skip : options.skip + options.count]
    ask = asked_plainly if options.plainly else asked
    with chosen.loaded(options) as models:
        located, invented, start = 0, 0, time.perf_counter()
        for one in questions:
            reply = ask(one["question"], book, models)
            section = f"{one['story']}/{one['section']}"
            located += any(quote.prose_id == section for quote in reply.quotes[:3])
            invented += sum(quote.text not in scenes[quote.prose_id] for quote in reply.quotes)
            print(f"{one['question']} | {one['answers'][0]}\n    {reply.text}")
        seconds = (time.perf_counter() - start) / max(len(questions), 1)
        print(
            f"right section {located}/{len(questions)}, invented {invented}, {seconds:.1f} s each"
        )
        unanswerable = json.loads((_DATA / "unanswerable.json").read_bytes())[options.declines]
        replies = [ask(question, book, models).text for question in unanswerable]
        for question, reply in zip(unanswerable, replies, strict=True):
            print(f"{question}\n    {reply}")
        print(f"declined {replies.count(NOT_SAID)}/{len(replies)}")


if __name__ == "__main__":
    main()
