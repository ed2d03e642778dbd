"""Small files of each format, made here."""

import io
import zipfile

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        ("office",) * 2,
        ("text",) * 2,
        ("style",) * 2,
        ("fo", "xsl-fo-compatible"),
        ("draw", "drawing"),
    ]
)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style="Normal"):
    runs = "".join(one if one.startswith("<") else run(one) for one in runs)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def _relationships(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{links}</Relationships>'


def docx(*paragraphs, prolog="", style_names=None, **parts):
    names = {"Title": "Title", "Heading1": "heading 1", "Heading2": "heading 2"}
    names |= style_names or {}
    parts["styles"] = "".join(
        f'<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/></w:style>'
        for id, name in names.items()
    )
    body = "".join(paragraphs)
    return zipped(
        {
            "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": _relationships({one: f"{one}.xml" for one in parts}),
            "word/document.xml": f"{prolog}<w:document {W}><w:body>{body}</w:body></w:document>",
            **{f"word/{one}.xml": f"<w:{one} {W}>{xml}</w:{one}>" for one, xml in parts.items()},
        }
    )


def odt(body, styles=""):
    italic = (
        '<style:style style:name="I" style:family="text">'
        '<style:text-properties fo:font-style="italic"/></style:style>'
    )
    content = (
        f'<office:document-content {ODF} xmlns:xlink="http://www.w3.org/1999/xlink" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<office:automatic-styles>{italic}{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def rtf(body):
    return rb"{\rtf1\ansi %b}" % body.encode("ascii")


def item(key, title, *children, kind="Text", more=""):
    return (
        f'<BinderItem UUID="{key}" Type="{kind}"><Title>{title}</Title>{more}'
        f"<Children>{''.join(children)}</Children></BinderItem>"
    )


def scrivener(*items, files, more=""):
    binder = f"<ScrivenerProject><Binder>{''.join(items)}</Binder>{more}</ScrivenerProject>"
    data = {f"Ferry.scriv/Files/Data/{name}": content for name, content in files.items()}
    return zipped({"Ferry.scriv/Ferry.scrivx": binder, **data})
