"""The program that calls pdfium, which is not thread-safe and which a bad file can crash or hang.

It reads marshalled requests on standard input and answers on standard output; `pdfium_client`
is the other end. It runs as a script and imports nothing of RedLib, so that it starts quickly.
"""

import ctypes
import marshal
import os
import re
import signal
import sys
import threading
import time
import unicodedata
from collections.abc import Iterator

OUT_OF_TIME, OUT_OF_MEMORY = 71, 72
MEMORY_LIMIT = 4 << 30
IDLE_SECONDS = 30.0
PIPE_BUFFER = 1 << 16

_OPEN_ERRORS = {
    2: "cannot be opened",
    3: "damaged, or not a PDF file",
    4: "locked",
    5: "encrypted by a method that pdfium lacks",
}
_COMBINING = {
    **{accent: unicodedata.normalize("NFKD", accent)[1] for accent in "¨¯´¸˘˙˚˛˜˝"},
    **dict(zip("`ˋˊ^ˆ~ˉˇ", "\u0300\u0300\u0301\u0302\u0302\u0303\u0304\u030c", strict=True)),
}
"""From an accent that stands by itself to the one that combines with a letter."""
_ACCENT = re.compile(f"[{''.join(_COMBINING)}\u0300-\u036f]")
_DOTTED = {"ı": "i", "ȷ": "j"}
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_TO_LINE_END = re.compile(rf"(?: ?{_ACCENT.pattern}){{1,40}}(?:\r|\Z)")
_LONGEST_LINE = 200
_REPLACEMENTS = (("\r\n", "\n"), ("\ufffe", "-\n"))  # U+FFFE is pdfium's hyphen at a line end.

Box = tuple[float, float, float, float]


class Document:
    def __init__(self, content: str | bytes, password: bytes | None) -> None:
        self._content = content  # pdfium reads from these bytes for as long as it is open.
        if isinstance(content, str):
            self.handle = pdfium.FPDF_LoadDocument(os.fsencode(content), password)
        else:
            self.handle = pdfium.FPDF_LoadMemDocument64(content, len(content), password)

    def text(self, index: int) -> str | None:
        page = pdfium.FPDF_LoadPage(self.handle, index)
        if not page:
            return None
        characters = pdfium.FPDFText_LoadPage(page)
        text = PageText(characters).tidy() if characters else None
        pdfium.FPDFText_ClosePage(characters)
        pdfium.FPDF_ClosePage(page)
        return text


class PageText:
    def __init__(self, handle: object) -> None:
        self._handle = handle
        count = max(pdfium.FPDFText_CountChars(handle), 0)
        size = 2 << count.bit_length()  # A power of two, since ctypes makes a type for each size.
        buffer = (ctypes.c_ushort * size)()
        units = max(pdfium.FPDFText_GetText(handle, 0, count, buffer) - 1, 0)
        self._text = str(memoryview(buffer)[:units], "utf-16", "replace")
        self._has_pairs = len(self._text) != units
        self._boxes: dict[int, Box] = {}

    def tidy(self) -> str:
        text = self._with_accents_placed()
        for old, new in _REPLACEMENTS:
            text = text.replace(old, new)
        if text.isascii():
            return text
        if any(ligature in text for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"):
            text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        return unicodedata.normalize("NFC", text)

    def _with_accents_placed(self) -> str:
        """Move each accent that is drawn apart to follow the letter that it is drawn over.

        Only position tells: TeX draws the accent first, and other programs draw it second.
        """
        text = self._text
        letters: list[str] = []
        for accent in _ACCENT.finditer(text):
            at = accent.start()
            base = self._letter_under(at)
            if base is not None:
                letters = letters or list(text)
                letters[base] = _DOTTED.get(letters[base], letters[base])
                letters[base] += _COMBINING.get(accent[0], accent[0])
                letters[at] = ""
                self._close_gaps(letters, at)
        return "".join(letters) if letters else text

    def _letter_under(self, at: int) -> int | None:
        left, right, bottom, top = self._box(at)
        if left == right:
            return None
        middle = (left + right) / 2
        for index in self._neighbours(at):
            if self._text[index].isalpha() and self._text[index] not in _COMBINING:
                x0, x1, y0, y1 = self._box(index)
                reach = (y1 - y0) * 0.7
                if x0 < middle < x1 and bottom < y1 + reach and top > y0 - reach / 4:
                    return index
        return None

    def _neighbours(self, at: int) -> Iterator[int]:
        """Nearest first. pdfium puts an accent that was drawn last at the end of its line."""
        # `^`, `~` and the backquote are common in code, so only there are they followed far.
        far = not self._text[at].isascii() or _TO_LINE_END.match(self._text, at)
        for step in range(1, 5 if far else 3):
            yield from (index for index in (at - step, at + step) if 0 <= index < len(self._text))
        if far:
            line_start = self._text.rfind("\n", 0, max(at - 4, 0)) + 1
            yield from range(at - 5, max(line_start, at - _LONGEST_LINE) - 1, -1)

    def _close_gaps(self, letters: list[str], at: int) -> None:
        """Drop the spaces and line ends that pdfium made up because of the accent at `at`."""
        start = len(self._text[:at].rstrip())
        end = len(self._text) - len(self._text[at + 1 :].lstrip())
        gap = [index for index in range(start, end) if index != at]
        if not gap or start == 0 or end == len(self._text):
            return
        _, right, bottom, top = self._box(start - 1)
        left, _, next_bottom, next_top = self._box(end)
        same_line = next_bottom < top and bottom < next_top and left > right - (top - bottom)
        touching = same_line and left - right < 0.4 * min(top - bottom, next_top - next_bottom)
        if same_line and all(pdfium.FPDFText_IsGenerated(self._handle, self._at(i)) for i in gap):
            for index in gap:
                letters[index] = ""
            letters[at] = "" if touching else " "

    def _box(self, index: int) -> Box:
        if index not in self._boxes:
            left, right, bottom, top = sides = [ctypes.c_double() for _ in range(4)]
            pdfium.FPDFText_GetCharBox(self._handle, self._at(index), *sides)
            self._boxes[index] = left.value, right.value, bottom.value, top.value
        return self._boxes[index]

    def _at(self, index: int) -> int:
        """pdfium's number for the character at an index of the text."""
        if self._has_pairs:
            index = len(self._text[:index].encode("utf-16-le")) // 2
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, index))


class Server:
    """Answers `("open", ...)` with a page count or a reason, and `("read", ...)` page by page.

    Pages are sent together, which spares the other end a wake-up for each, unless the command is
    "trace": then the last page sent tells which one crashed.
    """

    def __init__(self) -> None:
        self._replies = os.fdopen(os.dup(1), "wb", PIPE_BUFFER)
        os.dup2(2, 1)
        self._document: Document | None = None
        self._deadline = time.monotonic() + IDLE_SECONDS
        threading.Thread(target=self._watch, daemon=True).start()

    def serve(self) -> None:
        self._reply("ready")
        self._replies.flush()
        while True:
            command, seconds, *arguments = marshal.load(sys.stdin.buffer)
            if command == "open":
                self._deadline = time.monotonic() + seconds
                self._reply(self._open(*arguments))
            elif self._document is not None:
                for index in arguments:
                    self._deadline = time.monotonic() + seconds
                    self._reply(self._document.text(index))
                    if command == "trace":
                        self._replies.flush()
            self._replies.flush()
            self._deadline = time.monotonic() + IDLE_SECONDS

    def _open(self, content: str | bytes, password: bytes | None) -> int | str:
        # A file that only restricts printing or copying opens with no password, not a wrong one.
        for attempt in dict.fromkeys([password, None]):
            if self._document is not None and self._document.handle:
                pdfium.FPDF_CloseDocument(self._document.handle)
            self._document = Document(content, attempt)
            if self._document.handle:
                return int(pdfium.FPDF_GetPageCount(self._document.handle))
        return _OPEN_ERRORS.get(pdfium.FPDF_GetLastError(), _OPEN_ERRORS[3])

    def _reply(self, value: int | str | None) -> None:
        data = marshal.dumps(value)
        self._replies.write(len(data).to_bytes(8) + data)

    def _watch(self) -> None:
        while time.monotonic() < self._deadline and _peak_memory() <= MEMORY_LIMIT:
            time.sleep(0.25)
        try:
            self._replies.flush()
        finally:
            os._exit(OUT_OF_MEMORY if _peak_memory() > MEMORY_LIMIT else OUT_OF_TIME)


def _peak_memory() -> int:
    """In bytes, where the system tells. Not from getrusage, which counts the parent's peak too."""
    try:
        with open("/proc/self/status", "rb") as status:
            return int(status.read().partition(b"VmHWM:")[2].split()[0]) << 10
    except (OSError, IndexError):
        return 0


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.path[:] = marshal.load(sys.stdin.buffer)
    import pypdfium2_raw as pdfium

    pdfium.FPDF_InitLibrary()
    try:
        Server().serve()
    except (EOFError, BrokenPipeError):  # The other end has gone.
        os._exit(0)
