"""From bytes to text, however an editor or a spreadsheet saved it."""

from contextlib import suppress
from dataclasses import dataclass

GUESSED = "cp1252"  # nearly any bytes are Windows-1252, so they prove nothing
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", GUESSED]


@dataclass(frozen=True)
class Decoded:
    text: str  # with no byte order mark
    encoding: str

    def encoded(self, text: str, like: bytes) -> bytes:
        """Other text, with the mark and the byte order of the bytes that this came from."""
        encoding = self.encoding.removesuffix("-sig")
        if encoding == "utf-16":
            encoding += "-le" if like.startswith(b"\xff") else "-be"
        return like.removesuffix(self.text.encode(encoding)) + text.encode(encoding)


def decoded(data: bytes) -> Decoded | None:
    """The text of a file, or None if it is not text."""
    from chardet import detect

    sample = data.replace(b"\x1b", b" ")  # a cell's escape code does not make its sheet binary
    found = detect(sample, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)
    name = (found["encoding"] or "").replace("ascii", "utf-8")
    with suppress(LookupError, UnicodeDecodeError):
        if "\0" not in (text := data.decode(name)):
            return Decoded(text, name)
    return None
