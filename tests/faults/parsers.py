"""Each parser of mentat's own, as a function of a text, and scraps of the language it reads."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from app.core import limits
from app.core.text import count_words, sentences
from app.core.watch import Watch
from app.core.words import Move, ProseKind
from app.exchange import reading, writing
from app.exchange.portable_project import PortableProject, PortableProse
from app.moves.propose.outline.move import LONGEST_REQUEST
from app.speech.commands import command_in
from app.speech.script import script
from app.tools import declaration
from app.voice_card.card import Card
from tests.exchange import files
from tests.moves.propose.outline.book import suggested
from tests.scripted import scripted


@dataclass(frozen=True)
class Parser:
    parse: Callable[[str], object]
    scraps: list[str]
    longest: int = limits.NOTE


def imported(name, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reading.read(path, name, Watch())


def exported(text):
    scene = PortableProse(ProseKind.SCENE, text[: limits.TITLE], text, key="scene")
    return [
        writing.write(PortableProject("Ferry", [scene]), format)
        for format in ("md", "docx", "project")
    ]


def card(text):
    parsed = Card.parse(f"# Mine\n{text}")
    for ban in parsed.bans_in(Move.INTERROGATE):
        list(ban.places("It is not a river, it is a road. " * 5))
    return parsed.guidance(Move.INTERROGATE)


def tools(text):
    found, faults = declaration.parse(f'[it]\ntitle = "It"\nabout = "Does it."\n{text}')
    return [tool.model_dump_json() for tool in found], faults


def project_folder(text):
    file = f"---\ntitle: One\n{text}\n---\n\nIt rained.\n"
    folders = {f"{folder}/1.md": file for folder in ("manuscript", "notes", "intents")}
    index = f"---\nmentat: 1\ntitle: Ferry\n{text}\n---\n"
    return imported("a.zip", files.zipped({"mentat.md": index, **folders}))


def _balanced(text, elements):
    """XML from a text in which a character of `elements` opens one, and `)` closes the last."""
    out, to_close = [], []
    for character in text:
        if character in elements:
            opening, closing = elements[character].split("|")
            out.append(opening)
            to_close.append(closing)
        elif character == ")" and to_close:
            out.append(to_close.pop())
        else:
            out.append(escape(character))
    return "".join(out + to_close[::-1])


def _in_xml(elements, make):
    scraps = [*elements, *(f"{one}a)" for one in elements), ")", "))", "Chapter 1", " ", "*", "\n"]
    return Parser(lambda text: make(_balanced(text, elements)), scraps, 20_000)


_ODT = {
    "P": "<text:p>|</text:p>",
    "T": '<text:p text:style-name="Title">|</text:p>',
    "H": '<text:h text:outline-level="1">|</text:h>',
    "Z": '<text:h text:outline-level="-99999999999">|</text:h>',
    "I": '<text:span text:style-name="I">|</text:span>',
    "L": "<text:list><text:list-item>|</text:list-item></text:list>",
    "N": '<text:note text:id="n"><text:note-body>|</text:note-body></text:note>',
    "A": "<office:annotation>|</office:annotation>",
    "F": '<draw:frame><draw:image xlink:href=""/>|</draw:frame>',
    "K": '<text:a xlink:href="https://127.0.0.1/a b">|</text:a>',
    "B": "<text:line-break/>|",
}
_DOCX = {
    "P": "<w:p>|</w:p>",
    "T": '<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>|</w:t></w:r></w:p>',
    "H": '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>|</w:p>',
    "R": '<w:r><w:t xml:space="preserve">|</w:t></w:r>',
    "I": '<w:r><w:rPr><w:i/><w:u/></w:rPr><w:t xml:space="preserve">|</w:t></w:r>',
    "D": "<w:del>|</w:del>",
    "G": "<w:tbl><w:tr><w:tc>|</w:tc></w:tr></w:tbl>",
    "N": '<w:r><w:footnoteReference w:id="1"/></w:r>|',
    "B": "<w:r><w:br/></w:r>|",
    "S": '<w:r><w:sym w:font="Symbol" w:char="D800"/><w:br w:type="page"/></w:r>|',
    "X": "<w:r><w:pict><w:txbxContent>|</w:txbxContent></w:pict></w:r>",
    "L": '<w:bookmarkStart w:name="_mentat_scene_2t_a"/>|',
}
_BINDER = {
    "D": files.item("d", "Draft", "|", kind="DraftFolder"),
    "F": files.item("f", "", "|", kind="Folder"),
    "T": files.item("t", "Ash", "|", more="<Keywords><KeywordID>1</KeywordID></Keywords>"),
    "I": files.item("t", "Map", "|", kind="Image"),
    "X": files.item("x", "Trash", "|", kind="TrashFolder"),
    "B": "<BinderItem>|</BinderItem>",
    "N": "<BinderItem UUID='t'><Title>|</Title></BinderItem>",
}
_DOCUMENTS = {
    "t/content.rtf": files.rtf("It rained."),
    "t/synopsis.txt": "Rain.",
    "t/content.comments": r"<Comments><Comment Footnote='Yes'>{\rtf1 Yes}</Comment></Comments>",
}

_PROSE = [
    *("# ", "## ", "#", "Chapter 1", "PART TWO", "IV", "Prologue", "By Ann Lee", "* * *", "---"),
    *("\n", "\n\n", "\r", " ", "\t", "\xa0", "\u2028", "=", "-", "> ", "- ", "1. ", "```", "\\"),
    *("*", "_", "[", "]", "[^1]", "[^1]: ", "[[", "(", "<", "&#0;", "&#xD800;", " <!-- scene -->"),
    *(
        "%%",
        "<!--",
        "{>>",
        "|",
        "| a |\n| - |\n",
        "~~~",
        "<sup>",
        "![](data:",
        "](",
        "Un ",
        "שלום ",
    ),
    *("word ", "It rained. ", ".", "“", "第一章", "one-", "*** START OF THE PROJECT GUTENBERG"),
]
_YAML = [
    *("title: ", "tags: ", "kind: ", "created: ", "from: ", "tag: ", "\n", " ", "- ", "? ", ": "),
    *("[", "]", "{", "}", '"', "'", "&a ", "*a", "!!set ", "|", "#", "%YAML ", "word", "1984"),
    *('title: "\\ud800"\n', 'tags: ["\\ud800"]\n', 'title: "\\U99999999"\n', 'title: "\\0"\n'),
    *("created: 0001-01-01T00:00:00+09:00\n", "created: 9999-12-31T23:59:59-09:00\n"),
    *('from: "\\ud800"\n', "supersedes: intents/1.md\n", "kind: part\n", "---\n"),
]
_RTF = [
    *("{", "}", "{}", "\\", " ", "word", r"\par ", r"\i ", r"\b0 ", r"\ul ", r"\line ", r"\cell "),
    *(r"\deleted ", r"\plain ", r"\bin3 ", r"\bin-1 ", r"\bin9999999999 ", r"\u55296?", r"\u0?"),
    *(r"\'e9", r"\'0", r"\ansicpg99999 ", r"{\*\annotation ", r"{\header ", r"{\footnote a}"),
    *(r"\super ", r"\v ", r"\page ", r"\brdrb ", r"{\listtext 1.}", r"\f1 Symbol;", r"\u-553?"),
    *(r"\outlinelevel0 ", r"\row ", r"\{\\Scrv_fn=", r"\\end_Scrv_fn\}", r"\{\\Scrv_annot"),
    *(r"\\text=", r"\\end_Scrv_annot\}", r"\{$SCRImageLink", "<$Scr_Ps::0>"),
]
_TOML = [
    *('run = [["a", "{x}"]]\n', 'run = [["{"]]\n', "fields.x = {}\n", "fields.x.default = 1\n"),
    *('fields.x.kind = "number"\n', "fields.x.choices = []\n", 'phrases = ["* (", ""]\n'),
    *('request.url = "http://127.0.0.1/{x}"\n', 'request.url = "http://xn--/"\n', "seconds = "),
    *("request.body.a = ", 'secrets.k.file = "~nobody/\\u0000"\n', 'folder = "/\\u0000"\n'),
    *("[", "]", "{a=", "}", '"', "a.", "=", "9", "nan", "1979-05-27", "\n", "[other]\n", "#"),
]
_CARD = [
    *("\n## Bans\n", "\n## Rules for check\n", "\n## Ask first about\n", "\n## Stock phrases\n"),
    *("\n- ", "\n1. ", "\n> ", "\n  ", "#", "X ", "Y, ", "it is not ", "no ", "—", "(", "*", '"'),
    *("When an idea holds: ", "purpose", "{{ x }}", " ", "\ufeff", "İ"),
]
_REQUEST = [
    *("move ", "swap ", "split ", "merge ", "rename ", "reverse ", "open with ", "please "),
    *("Ash ", "Spring ", "scene ", "chapter ", "the last ", "two ", "0 ", "9", "² ", "٣ ", "it "),
    *("and ", "to ", "before ", "into ", "at ", "in half ", "up ", "-", ", ", "; ", '"', "@[", "]"),
    *("restructure so that ", "\ue0000\ue001", " ", ".", "İ"),
]
_SPOKEN = ["approve", "reject", "okay ", " it", " please", "a prove", "not ", "?", "’", "distil"]

PARSERS = {
    "voice card": Parser(card, _CARD, limits.VOICE_CARD - 10),
    "tools.toml": Parser(tools, _TOML, 10_000),
    "front matter": Parser(lambda text: imported("a.md", f"---\na: b\n{text}\n---\nRain."), _YAML),
    "project folder": Parser(project_folder, _YAML),
    "markdown": Parser(lambda text: imported("a.md", text), _PROSE),
    "plain text": Parser(lambda text: imported("a.txt", text), _PROSE),
    "rtf": Parser(lambda text: imported("a.rtf", f"{{\\rtf1 {text}}}}}}}"), _RTF),
    "odt": _in_xml(_ODT, lambda xml: imported("a.odt", files.odt(xml))),
    "docx": _in_xml(_DOCX, lambda xml: imported("a.docx", files.docx(xml))),
    "scrivener binder": _in_xml(
        _BINDER, lambda xml: imported("a.zip", files.scrivener(xml, files=_DOCUMENTS))
    ),
    "scrivener text": Parser(
        lambda text: imported(
            "a.zip",
            files.scrivener(
                files.item("t", "Ash"), files={"t/content.rtf": f"{{\\rtf1 {text}}}}}}}"}
            ),
        ),
        _RTF,
    ),
    "typesetting": Parser(exported, _PROSE),
    "sentences": Parser(lambda text: (sentences(text), count_words(text)), _PROSE, 300_000),
    "reading aloud": Parser(script, _PROSE),
    "spoken command": Parser(command_in, _SPOKEN),
    "restructure request": Parser(
        lambda text: suggested(text, scripted()), _REQUEST, LONGEST_REQUEST
    ),
}
