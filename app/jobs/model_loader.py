"""Builds `Models` (writer, judge and trust) for the model that the writer chose."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import ValidationError

from app import exam
from app.core.files import replacing
from app.core.paths import private_folder
from app.core.text import digest
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.abilities import Judge, Models, Writer
from app.engine.choice import Choice
from app.engine.judge import EntailmentJudge
from app.engine.library import Library
from app.engine.local import LocalWriter
from app.engine.result_cache import Memory
from app.engine.servers import ServedWriter
from app.exam import ExamReport

JudgeChoice: TypeAlias = Literal["auto", "model", "entailment"]
Announce: TypeAlias = Callable[[str], None]


@dataclass(frozen=True)
class Loaded:
    choice: Choice
    models: Models
    device: str
    report: ExamReport | None = None
    """What the exam has found of this model, if it has."""

    @property
    def name(self) -> str:
        return self.choice.title

    def close(self) -> None:
        self.models.judge.close()
        self.models.writer.close()
        self.models.opinions.close()


@dataclass(frozen=True)
class Loader:
    library: Library
    data: Path
    judge: JudgeChoice = "auto"
    window: int | None = None
    caches: bool = True
    """Off for a command that runs beside the server, whose caches these are."""

    @property
    def cache(self) -> Path:
        return self.data / "cache"

    def fetch(self, choice: Choice, watch: Watch, announce: Announce) -> None:
        if offer := catalogue.OFFERS.get(choice.value):
            self.library.fetch(offer.model, watch, announce)
        self.library.fetch_judge(watch, announce)

    def load(self, choice: Choice, watch: Watch, announce: Announce) -> Loaded:
        announce(f"Loading {choice.title}")
        with ExitStack() as unless_loaded:
            writer, device = self._writer(choice, watch)
            unless_loaded.callback(writer.close)
            judge = self.entailment_judge(watch)
            unless_loaded.pop_all()
        models = Models(writer, judge, opinions=Memory(self._cache("verdicts")))
        return self.examined(Loaded(choice, models, device), self._report(choice, writer))

    def examined(self, loaded: Loaded, report: ExamReport | None) -> Loaded:
        """With as much trust in its model as the report gives, unless the writer has ruled."""
        trust = report.trust if report else {}
        if self.judge != "auto":
            trust = trust | exam.overruled(for_the_model=self.judge == "model")
        return replace(loaded, models=replace(loaded.models, trust=trust), report=report)

    def calibrate(self, models: Models, watch: Watch) -> ExamReport:
        return self.remember(models.writer, exam.calibrate(models, watch))

    def remember(self, writer: Writer, report: ExamReport) -> ExamReport:
        with replacing(self._report_path(writer)) as scratch:
            scratch.write_text(report.model_dump_json(), encoding="utf-8")
        return report

    def entailment_judge(self, watch: Watch) -> Judge:
        with ExitStack() as unless_awake:
            judge = EntailmentJudge(self.library.path, self._cache("verdicts"))
            unless_awake.enter_context(closing(judge)).wake(watch)
            unless_awake.pop_all()
        return judge

    def _cache(self, name: str) -> Path | None:
        return private_folder(self.cache / name) if self.caches else None

    def _writer(self, choice: Choice, watch: Watch) -> tuple[Writer, str]:
        if choice.kind == "server":
            # No local model will be there to forget what the writer deletes.
            if prompts := self._cache("prompts"):
                shutil.rmtree(prompts)
            served = ServedWriter.at(choice.value, self.window, watch)
            return served, served.device
        path = Path(choice.value) if choice.kind == "file" else self.library.gguf(choice.value)
        writer = LocalWriter(path, self._cache("prompts"), self.window)
        return writer, f"this machine's {writer.device}"

    def _report(self, choice: Choice, writer: Writer) -> ExamReport | None:
        """A report that was earned on other prompts or cases says nothing of these."""
        try:
            report = ExamReport.model_validate_json(self._report_path(writer).read_bytes())
            if report.edition == exam.edition():
                return report
        except (FileNotFoundError, ValidationError):
            pass
        shipped = exam.starters_report()
        return shipped if choice.is_starter or writer.key == shipped.weights else None

    def _report_path(self, writer: Writer) -> Path:
        return private_folder(self.data / "exams") / f"{digest(writer.key)[:16]}.json"
