"""Reading a PDF as its owner would: the words of each page, and the cards cut out."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pypdfium2

WIDTH, HEIGHT = 180, 252  # 2.5 × 3.5 inches, in points
SPINE = 34


@dataclass(frozen=True)
class Cut:
    """A card cut from a page rendered in grey, with the words of its spine and of the rest."""

    pixels: np.ndarray
    spine: str
    words: str
    everything: str


def grey(page, scale=1):
    return np.array(page.render(scale, grayscale=True).to_pil())


def page_words(path):
    pages = pypdfium2.PdfDocument(path)
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pages]


def cut_out(path):
    cards = []
    for page in pypdfium2.PdfDocument(path):
        text = page.get_textpage()
        if "Print at actual size" not in text.get_text_bounded():
            continue
        width, height = page.get_size()
        pixels = grey(page)
        for row, column in product(range(3), repeat=2):
            x, y = width / 2 + (column - 1.5) * WIDTH, height / 2 + (row - 1.5) * HEIGHT
            inside = pixels[round(y) + 2 :, round(x) + 2 :][: HEIGHT - 4, : WIDTH - 4]
            texts = (
                text.get_text_bounded(x + left, height - y - HEIGHT, x + right, height - y)
                for left, right in [(0, SPINE), (SPINE, WIDTH), (0, WIDTH)]
            )
            if inside.min() < 255:
                cards.append(Cut(inside, *(" ".join(each.split()) for each in texts)))
    return cards
