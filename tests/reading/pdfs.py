"""PDFs drawn line by line, so that a test says exactly what stands where. `y` runs down the page."""

import io

from PIL import Image

HEIGHT = 800
FONTS = {
    "F": "Helvetica/Encoding/WinAnsiEncoding",
    "Bold": "Helvetica-Bold/Encoding/WinAnsiEncoding",
    "Symbol": "Symbol",
    "Rupee": "RupeeForadian/Encoding/WinAnsiEncoding",
}


def text(x, y, words, size=10, colour="0 0 0", font="F"):
    return f"BT {colour} rg /{font} {size} Tf {x} {HEIGHT - y} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def lines(x, y, *rows, pitch=12):
    return "".join(text(x, y + number * pitch, row) for number, row in enumerate(rows))


def row(y, xs, *cells):
    return "".join(text(x, y, cell) for x, cell in zip(xs, cells, strict=True) if cell)


def rule(x, y, to_x, to_y):
    return f"{x} {HEIGHT - y} m {to_x} {HEIGHT - to_y} l S\n"


PICTURE = f"q 600 0 0 {HEIGHT} 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID f0ff> EI Q\n"


def pdf(*pages, extra=""):
    """`extra` is added to each page's dictionary."""
    fonts = (f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in FONTS.items())
    font = f"<</Font<<{''.join(fonts)}>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        contents = f"{len(objects) + 2} 0 R"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 {HEIGHT}]/Resources{font}/Contents {contents}{extra}>>"
        )
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    file, offsets = io.StringIO(), []
    file.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        offsets.append(file.tell())
        file.write(f"{number} 0 obj\n{body}\nendobj\n")
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    file.write(f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer<</Size {size}/Root 1 0 R>>\n")
    return f"{file.getvalue()}startxref\n{file.getvalue().rindex('xref')}\n%%EOF".encode()


def scanned(data, degrees=0):
    """The first page as a picture alone, as if laid on the glass at an angle."""
    import pypdfium2

    picture = pypdfium2.PdfDocument(data)[0].render(scale=2).to_pil().convert("L")
    file = io.BytesIO()
    picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(file, "PDF", resolution=144)
    return file.getvalue()
