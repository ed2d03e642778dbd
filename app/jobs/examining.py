"""The exam, as a job."""

from contextlib import closing
from dataclasses import replace

from app import exam
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.jobs import records
from app.jobs.model_loader import Loader
from app.jobs.model_manager import ModelManager
from app.jobs.run import Finish, Run
from app.store.database import Db
from app.store.tables import Job

KIND = "exam"


def start(db: Db) -> Job:
    return records.enqueue(db, KIND, None, None)


def sit(loader: Loader, models: Models, watch: Watch) -> exam.ExamReport:
    """Examine a model that remembers no verdict, or its speed would be flattered."""
    with closing(replace(loader, caches=False).entailment_judge(Silent(watch))) as judge:
        return loader.remember(models.writer, exam.sit(Models(models.writer, judge), watch))


def task(model_manager: ModelManager, run: Run) -> Finish:
    """If a change of model is under way, it is the new one that sits the exam."""
    model_manager.settle(run)
    with model_manager.use(run) as loaded:
        run.begin(loaded.name)
        report = sit(model_manager.loader, loaded.models, run)
    model_manager.adopt(loaded, report)
    return lambda db: report.model_dump(mode="json")
