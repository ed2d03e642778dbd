"""An import, as a job. It needs no model."""

from dataclasses import asdict

from app.core.errors import NotFound
from app.core.watch import Share, Watch
from app.exchange import save_import
from app.exchange.choices import UNMENDED, Mending, ReadAs
from app.exchange.naming import source_of
from app.exchange.portable_project import PortableProject
from app.exchange.uploads import Upload, Uploads
from app.jobs import records
from app.jobs.run import Finish, Run
from app.store.database import Db, get
from app.store.tables import Job, Project

KIND = "import"


def start(
    db: Db,
    project_id: str | None,
    upload: Upload,
    *,
    preview: bool,
    read_as: ReadAs,
    mending: Mending = UNMENDED,
) -> Job:
    """With no project, the file starts one."""
    if project_id is not None:
        get(db, Project, project_id)
    return records.enqueue(
        db,
        KIND,
        project_id,
        None,
        upload=asdict(upload),
        preview=preview,
        read_as=read_as,
        mending=asdict(mending),
    )


def upload_of(job: Job) -> Upload:
    return Upload(**job.request["upload"])


def mending_of(job: Job) -> Mending:
    return Mending(**job.request.get("mending", {}))


def named(db: Db, job_id: str) -> Job:
    job = get(db, Job, job_id)
    if job.kind != KIND:
        raise NotFound("There is no such import.")
    return job


def portable_of(job: Job, uploads: Uploads, watch: Watch) -> PortableProject:
    from app.exchange import reading  # The formats' libraries would slow every start.

    upload, read_as = upload_of(job), job.request["read_as"]
    path = uploads.path(upload)
    return reading.read(path, upload.name, watch, read_as, mending_of(job), is_zip=upload.is_folder)


def in_use(db: Db) -> set[str]:
    """The uploads that a job still needs."""
    return {upload_of(job).digest for job in records.live(db) if job.kind == KIND}


def task(uploads: Uploads, run: Run) -> Finish:
    run.begin()
    with run.store.read() as db:
        uploads.sweep(in_use(db))
    job = run.job
    portable = portable_of(job, uploads, Share(run, 0, 50, 100))
    source, storing = source_of(upload_of(job).name), Share(run, 50, 50, 100)
    storing.progress(0, 1)
    if job.request["preview"]:
        with run.store.read() as db:
            report = save_import.preview(db, job.project_id, source, portable)
        return lambda db: report.model_dump(mode="json")
    return lambda db: save_import.land(db, job.project_id, source, portable, storing).model_dump(
        mode="json"
    )
