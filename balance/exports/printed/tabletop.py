"""A saved object for Tabletop Simulator, and the sheets of pictures that it points to."""

import io
import json
import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import pypdfium2

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.exports.printed.deck import PrintedDeck
from balance.exports.printed.drawing import draw_card, warn_of_cut_cards
from balance.exports.printed.faces import HEIGHT, WIDTH, draw_back
from balance.exports.printed.pen import Pen
from balance.exports.printed.stat_faces import entries_of
from balance.model.cards import Card

MOST_ACROSS, MOST_PIXELS = 10, 4_096
ON_A_SHEET = 69  # of 10 × 7: the last cell is kept for the picture of a hidden card
WIDEST_CELL = 750
HASH_LETTERS = 10

_FACE_DOWN = {
    **{"posX": 0, "posY": 1, "posZ": 0},
    **{"rotX": 0, "rotY": 180, "rotZ": 180},
    **{"scaleX": 1, "scaleY": 1, "scaleZ": 1},
}
_BBCODE = re.compile(r"\[(/?(?:[bcius]|su[bp]|url[^\]]*)|-|[0-9a-f]{2}|[0-9a-f]{6,8})\]", re.I)


def tabletop_files(
    deck: PrintedDeck, out: Path, base_url: str | None, verdict: Sequence[str]
) -> dict[Path, bytes]:
    """The saved object and its sheets. `out` is the object's .json file, or a folder for it."""
    saved = out if out.suffix.lower() == ".json" else out / "deck.json"
    address, faces = partial(_address, _checked(base_url)), deck.box.faces
    pen = Pen(deck.box.title, deck.lettering)
    groups = [faces[start : start + ON_A_SHEET] for start in range(0, len(faces), ON_A_SHEET)]
    for group in groups:
        _draw_sheet(
            pen, [partial(draw_card, pen, deck, card) for card in group], *_grid(len(group))
        )
    _draw_sheet(pen, [partial(draw_back, pen, deck)], 1, 1)
    warn_of_cut_cards(pen, deck, "the tooltips")
    # Tabletop Simulator keeps a picture by its address for ever, so a new one needs a new name.
    pictures = {
        saved.with_name(f"{saved.stem}-{label}-{sha256(png).hexdigest()[:HASH_LETTERS]}.png"): png
        for label, png in zip(
            [*range(1, len(groups) + 1), "back"], _pngs(pen.finish()), strict=True
        )
    }
    *fronts, back = map(address, pictures)
    sheets, cards = {}, []
    for number, (group, front) in enumerate(zip(groups, fronts, strict=True), 1):
        across, down = _grid(len(group))
        sheets[str(number)] = {
            "FaceURL": front,
            "BackURL": back,
            "NumWidth": across,
            "NumHeight": down,
            "BackIsHidden": True,
            "UniqueBack": False,
        }
        for cell, card in enumerate(group):
            cards += [_card(card, 100 * number + cell)] * card.qty
    pile = {
        "Name": "DeckCustom",
        "Nickname": _plain(deck.box.title),
        "Description": _plain("\n".join(verdict)),
        "Transform": _FACE_DOWN,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": sheets,
        "ContainedObjects": cards,
    }
    # A deck there holds at least two cards.
    saved_object = pile if cards[1:] else cards[0] | {"CustomDeck": sheets}
    text = json.dumps({"ObjectStates": [saved_object]}, indent=2) + "\n"
    return {saved: text.encode(), **pictures}


def _card(card: Card, card_id: int) -> dict[str, object]:
    facts = [("Beats", ", ".join(card.beats)), ("Loses to", ", ".join(card.loses_to))]
    lines = [f"{fact}: {text}" for fact, text in [*facts, *entries_of(card.stats)] if text]
    return {
        "Name": "Card",
        "Nickname": _plain(card.name),
        "Description": _plain("\n".join(lines)),
        "CardID": card_id,
        "Transform": _FACE_DOWN,
    }


def _plain(text: str) -> str:
    """Tooltips obey tags such as [b] and [ff0000], and have no way to escape them."""
    return _BBCODE.sub(r"(\1)", text)


def _grid(faces: int) -> tuple[int, int]:
    """A sheet's columns and rows: at least 2 × 2, with a cell to spare, and about square."""
    across = min(MOST_ACROSS, math.ceil(math.sqrt((faces + 1) * HEIGHT / WIDTH)))
    return across, max(2, math.ceil((faces + 1) / across))


def _draw_sheet(pen: Pen, faces: Sequence[Callable[[], None]], across: int, down: int) -> None:
    """A page with a point for each pixel. Cells are whole pixels, 5 across for 7 down."""
    unit = min(WIDEST_CELL // 5, MOST_PIXELS // (5 * across), MOST_PIXELS // (7 * down))
    width, height = 5 * unit, 7 * unit
    with pen.page(across * width, down * height):
        for at, draw in enumerate(faces):
            with pen.at(at % across * width, at // across * height, width / WIDTH):
                draw()


def _pngs(pdf: bytes) -> list[bytes]:
    pictures = []
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            picture = io.BytesIO()
            page.render().to_pil().save(picture, "png", compress_level=3)
            pictures.append(picture.getvalue())
    return pictures


def _address(base_url: str | None, picture: Path) -> str:
    if base_url is None:
        # Tabletop Simulator opens what follows as a path, so it is not percent-encoded.
        return f"file:///{picture.absolute().as_posix().lstrip('/')}"
    return f"{base_url.rstrip('/')}/{quote(picture.name)}"


def _checked(base_url: str | None) -> str | None:
    if base_url is not None and not re.fullmatch(r"https?://[^\s/?#][^\s?#]*", base_url, re.I):
        problem = "must be the address of a folder, such as https://example.com/cards, not "
        raise InputError(problem + shown(base_url), "--base-url")
    return base_url
