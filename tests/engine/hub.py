"""A model hub on loopback that serves what a test puts on it."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(send=False)

    def do_GET(self):
        self.answer(send=True)

    def answer(self, send):
        hub = self.server
        whole = hub.files.get(self.path.replace("/resolve/main", "").lstrip("/"))
        if whole is None:
            self.send_error(403)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(whole) - start))
        self.send_header("ETag", f'"{hashlib.sha256(whole).hexdigest()}"')
        self.end_headers()
        if send:
            hub.starts.append(start)
            self.wfile.write(hub.tamper(whole[start:]))

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.files, hub.starts, hub.tamper = {}, [], lambda body: body
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.shutdown()


def lend(library, root, parts):
    """Put parts of one library in the folder of another, so that the hub is not asked for them."""
    root.mkdir(exist_ok=True)
    for part in parts:
        (root / part.folder).symlink_to(library.root / part.folder)
