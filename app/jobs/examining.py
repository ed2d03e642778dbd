"""The exam, as a job."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from app import exam
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge, Models, Writer
from app.jobs import records
from app.jobs.model_loader import Loader
from app.jobs.model_manager import ModelManager
from app.jobs.run import Finish, Run
from app.jobs.scheduled_models import scheduled
from app.jobs.scheduler import ProcessorClaim
from app.store.database import Db
from app.store.tables import Job

KIND = "exam"


def start(db: Db) -> Job:
    return records.enqueue(db, KIND, None, None)


def sit(loader: Loader, writer: Writer, watch: Watch, claim: ProcessorClaim) -> exam.ExamReport:
    with closing(claim.call(partial(_fresh_judge, loader), watch)) as judge:
        models = scheduled(Models(writer, judge), claim)
        return loader.remember(writer, exam.sit(models, watch, claim.seconds_at_work))


def _fresh_judge(loader: Loader, watch: Watch) -> Judge:
    """One that remembers no verdict, or its speed would be flattered."""
    return replace(loader, caches=False).entailment_judge(Silent(watch))


def task(model_manager: ModelManager, run: Run) -> Finish:
    with model_manager.use(run, run.give_back_the_model) as loaded:
        run.begin(loaded.name)
        report = sit(model_manager.loader, loaded.models.writer, run, run.claim)
    model_manager.adopt(loaded, report)
    return lambda db: report.model_dump(mode="json")
