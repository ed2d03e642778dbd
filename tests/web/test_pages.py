import re
from html import unescape

from tests.harness import until
from tests.scripted import CONTRADICTS, ScriptedJudge, scripted

MARKUP = "Mara <script>alert(1)</script> <img src=x onerror=alert(2)> \"'></textarea> {{ 6*7000 }}"


def crawl(client, start):
    """Every page that links lead to."""
    pages, waiting = {}, list(start)
    while waiting:
        if (path := waiting.pop()) not in pages:
            reply = client.get(path, follow_redirects=True)
            assert reply.is_success, path
            pages[path] = reply.text if "html" in reply.headers["content-type"] else ""
            waiting += map(unescape, re.findall(r'<a [^>]*?href="(/[^"#]*)', pages[path]))
    return pages


def test_every_page_opens_and_markup_stays_text_on_all_of_them(open_mentat):
    judge = ScriptedJudge(lambda passage, claim: CONTRADICTS)
    # Only as a quotation of the writer can markup pass the gate.
    mentat = open_mentat(scripted("Why does “Mara <script>alert(1)</script>” matter?", judge=judge))
    project = mentat.project(MARKUP)
    mentat.post("/inbox", text=MARKUP)
    for kind in ("notes", "intents", "prose"):
        mentat.post(f"{project}/{kind}", title=MARKUP, text=f"{MARKUP} swam.")
    session = mentat.session(project, MARKUP, MARKUP)
    assert "<script>" in mentat.result(f"{session}/interrogate", text=MARKUP)["text"]
    mentat.result(f"{project}/check")

    pages = crawl(mentat.client, ["/", "/search?q=alert", f"{project}/mentions?q=alert"])
    assert len(pages) > 20
    for path, page in pages.items():
        assert not re.search(r"<script>|<img src=x|'></textarea>|42000", page), path
    assert "&lt;script&gt;" in pages[session]


def test_a_form_stores_the_line_ends_that_were_typed_and_returns_to_its_page(mentat):
    referer = {"Referer": "http://127.0.0.1//elsewhere.example/x"}
    reply = mentat.client.post(
        "/throw", data={"text": "a\r\nb"}, headers=referer, follow_redirects=False
    )
    assert reply.headers["location"] == "/elsewhere.example/x"
    assert mentat.get("/inbox")[0]["text"] == "a\nb"


def test_a_page_refreshes_itself_only_while_work_is_under_way(open_mentat):
    mentat = open_mentat()
    session = mentat.session(mentat.project())
    job = mentat.post(f"{session}/interrogate", text="An idea.")
    assert "data-pulse" in mentat.client.get(session).text
    mentat.post(f"/jobs/{job['id']}/cancel")
    assert until(lambda: "data-pulse" not in mentat.client.get(session).text)


def test_a_page_marks_the_tab_that_it_lies_under(open_mentat):
    mentat = open_mentat()
    project = mentat.project()
    scene = f"/prose/{mentat.post(f'{project}/prose', title='Ash')['id']}"

    def marked(path):
        tabs = mentat.client.get(path).text.partition('aria-label="Project"')[2]
        return re.findall(r"aria-current=\w+>(\w+)", tabs.partition("</nav>")[0])

    assert marked(scene) == marked(f"{project}/find") == ["Manuscript"]
    assert marked(f"{scene}/drift") == marked(f"{project}/continuity") == ["Check"]
