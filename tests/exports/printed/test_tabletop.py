import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import balance
from balance.exports.box import Selection, box_of
from balance.exports.printed.deck import deck_of

TTS = ("--format", "tts", "--out")


def pile_in(path):
    (pile,) = json.loads(Path(path).read_bytes())["ObjectStates"]
    return pile


def files_in(folder):
    """Without their hashes."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))
    return sorted(re.sub(r"-[0-9a-f]{10}\.", ".", name) for name in names)


def picture(label):
    (found,) = Path.cwd().rglob(f"*deck-{label}-*.png")
    return found


@pytest.mark.parametrize(("types", "sheets"), [(3, 1), (70, 2)])
def test_each_card_points_at_its_own_picture(cli, deck_file, types, sheets):
    names = [f"Type {at}" for at in range(types)]
    source = deck_file(names, copies=2)
    assert cli("export", source, *TTS, "deck.json").code == 0
    pile = pile_in("deck.json")
    cards = pile["ContainedObjects"]
    assert (pile["Name"], {card["Name"] for card in cards}) == ("DeckCustom", {"Card"})
    assert pile["DeckIDs"] == [card["CardID"] for card in cards]
    assert Counter(card["Nickname"] for card in cards) == dict.fromkeys(names, 2)
    assert len(set(pile["DeckIDs"])) == types
    assert set(pile["Transform"]) == {a + b for a in ("pos", "rot", "scale") for b in "XYZ"}
    assert list(pile["CustomDeck"]) == [str(number + 1) for number in range(sheets)]

    emblems = deck_of(box_of(balance.load(source), Selection(), None), []).emblems
    for number, sheet in pile["CustomDeck"].items():
        across, down = sheet["NumWidth"], sheet["NumHeight"]
        assert (2 <= across <= 10, 2 <= down <= 7) == (True, True)
        assert (sheet["BackIsHidden"], sheet["UniqueBack"]) == (True, False)
        assert sheet["FaceURL"] == picture(number).as_uri()
        assert sheet["BackURL"] == picture("back").as_uri()
        pixels = np.array(Image.open(picture(number)))
        assert max(pixels.shape) <= 4096
        height, width = pixels.shape[0] // down, pixels.shape[1] // across
        assert (width * across, width * 7) == (pixels.shape[1], height * 5)
        for card in (card for card in cards if card["CardID"] // 100 == int(number)):
            row, column = divmod(card["CardID"] % 100, across)
            spine = pixels[int((row + 0.75) * height), int((column + 0.1) * width)]
            assert to_hex(spine / 255) == emblems[card["Nickname"]].colour


def test_names_stay_text_and_out_of_file_names(cli, folder, deck_file, awkward_names, fire_font):
    source = deck_file([*awkward_names, "[b]old[ff0000]"])
    address = ("--base-url", "https://example.com/cards/")
    assert cli("export", source, *TTS, "out/my deck.json", "--font", fire_font, *address).code == 0
    written = [f"out/my deck{end}" for end in ("-1.png", "-back.png", ".json")]
    assert files_in(folder) == [source, *written]
    pile = pile_in("out/my deck.json")
    nicknames = [card["Nickname"] for card in pile["ContainedObjects"]]
    assert nicknames == [*awkward_names, "(b)old(ff0000)"]
    assert pile["CustomDeck"]["1"]["FaceURL"] == address[1] + picture(1).name.replace(" ", "%20")


def test_all_files_are_written_or_none(cli, folder):
    cli("export", "pit", *TTS, "box")
    Path("box/deck.json").unlink()
    picture(1).unlink()
    picture("back").write_text("mine")
    refused = cli("export", "pit", *TTS, "box")
    assert (refused.code, "--force" in refused.err) == (2, True)
    assert files_in(folder) == ["box/deck-back.png"]
    assert picture("back").read_text() == "mine"
    forced = cli("export", "pit", *TTS, "box", "--force")
    assert (forced.code, "--base-url" in forced.err) == (0, True)
    assert files_in(folder) == ["box/deck-1.png", "box/deck-back.png", "box/deck.json"]


def test_a_picture_gets_a_new_name_exactly_when_it_changes(folder):
    sheets = []
    for points in (100, 110):
        design = balance.load("pit", settings={"values.Wheat": points})
        balance.export(design, "deck.json", format="tts", force=True)
        sheets.append(pile_in("deck.json")["CustomDeck"]["1"])
    assert sheets[0]["FaceURL"] != sheets[1]["FaceURL"]
    assert sheets[0]["BackURL"] == sheets[1]["BackURL"]
