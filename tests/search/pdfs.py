"""Makes small PDF files in which the test decides every glyph and its position."""

import pypdf

_EXTRA_GLYPHS = {"ﬁ": "fi", "ﬃ": "uniFB03", "ı": "dotlessi", "ˇ": "caron", "\u0301": "acutecomb"}
_RESOURCES = "<< /Font << /F 3 0 R >> /XObject << {} >> >>"

IMAGE = b"q 100 0 0 100 72 600 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
ENDLESS = b"/X0 Do"
"""A page of forms that each draw the next one twice, forty deep."""


def show(text):
    """A PDF string. Glyphs beyond Windows-1252 have the codes from 1."""
    codes = {ord(letter): code for code, letter in enumerate(_EXTRA_GLYPHS, 1)}
    return f"<{text.translate(codes).encode('cp1252').hex()}>"


def drawn(operators):
    return f"BT /F 12 Tf 14 TL 72 720 Td {operators} ET".encode()


def pdf(path, *pages, password=None, owner_password=None):
    """Each page is text, with line ends, or the bytes of a content stream."""
    glyphs = " ".join(f"/{name}" for name in _EXTRA_GLYPHS.values())
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"",
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding "
        + f"<< /BaseEncoding /WinAnsiEncoding /Differences [1 {glyphs}] >> >>".encode(),
    ]

    def add(entries, stream=None):
        if stream is None:
            objects.append(f"<< {entries} >>".encode())
        else:
            head = f"<< {entries} /Length {len(stream)} >>\nstream\n"
            objects.append(head.encode() + stream + b"\nendstream")
        return f"{len(objects)} 0 R"

    form = ""
    for _ in range(40 if ENDLESS in pages else 0):
        entries = f"/Subtype /Form /BBox [0 0 9 9] /Resources {_RESOURCES.format(form)}"
        form = "/X0 " + add(entries, b"/X0 Do /X0 Do" if form else b"")
    kids = []
    for page in pages:
        if isinstance(page, str):
            page = drawn(" T* ".join(f"{show(line)} Tj" for line in page.split("\n")))
        kids.append(
            add(
                f"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {add('', page)} "
                f"/Resources {_RESOURCES.format(form)}"
            )
        )
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>".encode()

    data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table += f"trailer << /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data + table.encode())
    if password is not None:
        writer = pypdf.PdfWriter(clone_from=path)
        writer.encrypt(password, owner_password, algorithm="RC4-128")
        writer.write(path)
    return path
