"""One scene, made ready for the judge and the language model."""

from functools import cached_property
from itertools import groupby

from app.context.passages import joined, window
from app.context.sentences import Sentence, read
from app.core.languages import ENGLISH, language_of
from app.core.watch import Watch


class PreparedScene:
    def __init__(self, text: str) -> None:
        self.scene = read(text)
        self.texts = tuple(sentence.text for sentence in self.scene)

    @cached_property
    def languages(self) -> list[str]:
        """For each sentence, that of its paragraph."""
        paragraphs = ([*group] for _, group in groupby(self.scene, key=lambda each: each.paragraph))
        return [
            language
            for paragraph in paragraphs
            for language in [language_of(" ".join(one.text for one in paragraph))] * len(paragraph)
        ]

    @cached_property
    def english(self) -> list[Sentence]:
        return [one for one in self.scene if self.languages[one.number] == ENGLISH]

    def tag(self, watch: Watch) -> None:
        """Tagging is the slow step of every rule. Done here, ahead, it can be cancelled."""
        for sentence in self.english:
            watch.poll()
            _ = sentence.words

    def around(self, at: int) -> str:
        return self.join(window(self.texts, at))

    def join(self, stretch: range) -> str:
        return joined(self.scene[stretch.start : stretch.stop])
