"""Print and play: cards three by three with cut marks, then the leaflet."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from reportlab.lib.pagesizes import A4, LETTER

from balance.base.errors import unknown
from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.drawing import draw_card
from balance.exports.printed.faces import HEIGHT, WIDTH
from balance.exports.printed.leaflet import draw_leaflet
from balance.exports.printed.matchups import draw_matchup_card, fits_a_card
from balance.exports.printed.pen import CENTRE, INK, MUTED, Pen

PAPERS = {"letter": LETTER, "a4": A4}
ACROSS = 3
ON_A_PAGE = ACROSS**2
HAIRLINE = 0.4


def deck_pdf(deck: PrintedDeck, paper_name: str, verdict: Sequence[str]) -> bytes:
    if paper_name.lower() not in PAPERS:
        raise unknown("paper", paper_name, PAPERS, "--paper")
    paper = PAPERS[paper_name.lower()]
    pen = Pen(deck.box.title, deck.lettering)
    faces = [
        partial(pen.stamp, card, partial(draw_card, pen, deck, card))
        for card in deck.box.faces
        for _ in range(card.qty)
    ]
    if deck.has_matchups and fits_a_card(deck):
        aid = partial(pen.stamp, "matchups", partial(draw_matchup_card, pen, deck))
        faces += [aid] * deck.box.matchup_cards
    pages = [faces[start : start + ON_A_PAGE] for start in range(0, len(faces), ON_A_PAGE)]
    corner = (paper[0] - ACROSS * WIDTH) / 2, (paper[1] - ACROSS * HEIGHT) / 2
    for number, page in enumerate(pages, 1):
        with pen.page(*paper), pen.at(*corner):
            for at, draw in enumerate(page):
                with pen.at(at % ACROSS * WIDTH, at // ACROSS * HEIGHT):
                    draw()
            _draw_cut_marks(pen)
            with pen.at(-8, ACROSS * HEIGHT / 2, turn=-90):
                advice = f"Sheet {number} of {len(pages)}. Print at actual size."
                pen.text(advice, 0, 0, 6.5, MUTED, align=CENTRE)
    draw_leaflet(pen, deck, paper, verdict)
    return pen.finish()


def _draw_cut_marks(pen: Pen) -> None:
    """A cross at every corner, since a printer may not reach the marks in the margin."""
    arm, outer = 4, 16
    for column, row in product(range(ACROSS + 1), repeat=2):
        x, y = column * WIDTH, row * HEIGHT
        left, right = (outer if column == edge else arm for edge in (0, ACROSS))
        up, down = (outer if row == edge else arm for edge in (0, ACROSS))
        pen.box(x - left, y - HAIRLINE / 2, left + right, HAIRLINE, INK)
        pen.box(x - HAIRLINE / 2, y - up, HAIRLINE, up + down, INK)
