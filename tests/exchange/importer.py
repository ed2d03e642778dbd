"""One project, through the API."""

from xml.etree import ElementTree

from app.exchange import writing
from app.exchange.portable_project import walk
from tests.exchange.files import unzipped


def shape(portable):
    return [(depth, piece.kind, piece.title) for piece, depth in walk(portable.pieces)]


def texts(portable):
    return [piece.text for piece, _ in walk(portable.pieces) if piece.text]


def outline(portable):
    return "|".join(f"{' ' * depth}{kind} {title}" for depth, kind, title in shape(portable))


def printed(portable):
    """The paragraphs of its docx, between the title page and the closing word."""
    body = unzipped(writing.write(portable, "docx").data)["word/document.xml"]
    return [
        "".join(
            "\n" if one.tag.endswith("}br") else one.text or ""
            for one in paragraph.iterfind("{*}r/*")
        )
        for paragraph in ElementTree.fromstring(body).iterfind(".//{*}p")
    ][2:-1]


class Importer:
    def __init__(self, api, project=None):
        self.api, self.project = api, project or api.project()

    def send(self, name, content, path=None, headers=None, **fields):
        url = f"/api{path or self.project + '/imports'}"
        files = {"file": (name, content.encode() if isinstance(content, str) else content)}
        return self.api.client.post(url, files=files, data=fields, headers=headers)

    def job(self, *arguments, **fields):
        reply = self.send(*arguments, **fields)
        assert reply.status_code == 202, reply.text
        return self.api.ended(reply.json())

    def bring(self, *arguments, **fields):
        job = self.job(*arguments, **fields)
        assert job["state"] == "done", job["error"]
        return job["result"]

    def get(self, what):
        return self.api.get(f"{self.project}/{what}")

    def add(self, what, **body):
        return self.api.post(f"{self.project}/{what}", **body)

    def prose(self):
        return [(one["title"], one["text"]) for one in self.get("prose")]

    def export(self, format, **options):
        reply = self.api.client.get(
            f"/api{self.project}/export", params={"format": format} | options
        )
        assert reply.is_success, reply.text
        return reply

    def settle(self, difference, keep):
        body = {"keep": keep, "revision": difference["revision"]}
        return self.api.client.post(f"/api/differences/{difference['id']}", json=body)
