"""From bytes to text, however an editor or a spreadsheet saved it."""

import re
from dataclasses import dataclass
from math import inf

from charset_normalizer import from_bytes

GUESSED = "cp1252"  # nearly any bytes are Windows-1252, so they prove nothing
UNMARKED = ["utf_16_le", "utf_16_be"]  # and any even number of bytes is some Chinese in these
ENCODINGS = ["utf_32", "utf_16", "utf_8", GUESSED, *UNMARKED]  # the surest first


@dataclass(frozen=True)
class Decoded:
    text: str  # with no byte order mark
    encoding: str

    @property
    def is_text(self) -> bool:
        if self.encoding in UNMARKED and 2 * sum(c <= "\xff" for c in self.text) <= len(self.text):
            return False
        return not re.search("[\0-\x08]", self.text)

    def encoded(self, text: str, like: bytes) -> bytes:
        """Other text, with the mark and the byte order of the bytes that this came from."""
        encoding = self.encoding
        if encoding in ("utf_16", "utf_32"):
            encoding += "_le" if like.startswith(b"\xff") else "_be"
        return like.removesuffix(self.text.encode(encoding)) + text.encode(encoding)


def decoded(data: bytes) -> Decoded | None:
    """None if it is not text."""
    # The library's own ranking expects prose, and takes many a short table for the wrong encoding.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    texts = (
        Decoded(data.decode(name).removeprefix("\ufeff"), name)
        for name in ENCODINGS
        if name in possible
    )
    return next((each for each in texts if each.is_text), None)
