"""The exam, as a job."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from app import exam
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge, Models
from app.jobs import records
from app.jobs.model_loader import Loader
from app.jobs.model_manager import ModelManager
from app.jobs.run import Finish, Run
from app.jobs.scheduled_models import scheduled
from app.store.database import Db
from app.store.tables import Job

KIND = "exam"


def start(db: Db) -> Job:
    return records.enqueue(db, KIND, None, None)


def sit(loader: Loader, models: Models, watch: Watch) -> exam.ExamReport:
    with closing(_fresh_judge(loader, watch)) as judge:
        return loader.remember(models.writer, exam.sit(Models(models.writer, judge), watch))


def _fresh_judge(loader: Loader, watch: Watch) -> Judge:
    """One that remembers no verdict, or its speed would be flattered."""
    return replace(loader, caches=False).entailment_judge(Silent(watch))


def task(model_manager: ModelManager, run: Run) -> Finish:
    loader = model_manager.loader
    with model_manager.use(run, run.give_back_the_model) as loaded:
        run.begin(loaded.name)
        with closing(run.claim.call(partial(_fresh_judge, loader), run)) as judge:
            models = scheduled(Models(loaded.models.writer, judge), run.claim)
            report = loader.remember(models.writer, exam.sit(models, run))
    model_manager.adopt(loaded, report)
    return lambda db: report.model_dump(mode="json")
