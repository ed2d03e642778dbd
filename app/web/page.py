"""What every page shares: its frame, and where a form leads."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import AfterValidator

from app.jobs import records
from app.jobs.prefetch import Expected
from app.proposals import queue
from app.store.tables import Project
from app.web.depends import ChangeCount, ReadOnlyDb, TheServices
from app.web.rendering import render
from app.web.terms import terms

Field = Annotated[str, Form(), AfterValidator(lambda text: text.replace("\r\n", "\n"))]
"""A form's text, with the line ends that the writer typed and not those that browsers send."""


@dataclass
class _Page:
    request: Request
    change_count: ChangeCount
    services: TheServices
    db: ReadOnlyDb

    def show(self, template: str, project: Project | None = None, **values: object) -> HTMLResponse:
        """A whole page. While any work is under way, it asks for itself again and is morphed."""
        status, reading = self.services.model_manager.status, self.services.prefetcher.fraction
        busy = bool(status.step or reading is not None or records.live(self.db))
        again = self.request.url.include_query_params(after=self.change_count)
        return render(
            template,
            path=again.path,
            again=f"{again.path}?{again.query}" if busy else None,
            pulse=self.change_count,
            status=status,
            reading=reading,
            backup_trouble=self._backup_trouble(),
            running=dict(self.services.runner.running),
            awaiting=queue.count_to_review(self.db),
            project=project,
            terms=terms(self.db, project),
            **values,
        )

    def _backup_trouble(self) -> str | None:
        store, backups = self.services.store, self.services.backups
        offer = "A backup holds work that this database does not have. You can restore it."
        return store.trouble or backups.trouble or (offer if backups.has_offer else None)

    def expect(self, expected: Expected) -> None:
        """The writer has opened this page, as opposed to the page refreshing itself."""
        if "hx-request" not in self.request.headers:
            self.services.prefetcher.expect(expected)

    def go(self, path: str) -> Response:
        """Leave for another page."""
        if "hx-request" in self.request.headers:
            return Response(headers={"HX-Redirect": path})
        return RedirectResponse(path, 303)

    def stay(self) -> Response:
        """Show the page that the form was on, as it now is."""
        origin = urlsplit(self.request.headers.get("referer", "/"))
        path = "/" + origin.path.lstrip("/\\")
        return RedirectResponse(f"{path}?{origin.query}" if origin.query else path, 303)


Page = Annotated[_Page, Depends()]
