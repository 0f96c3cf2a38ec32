"""Exports for those who own the original cards."""

from collections import Counter
from pathlib import Path

import pytest

import balance
from balance.exports.cards import boxed_cards
from balance.exports.changes import box_changes
from tests.exports.printed.scissors import cut_out, page_words


@pytest.mark.parametrize(
    ("game", "settings", "new_cards", "sentences"),
    [
        ("elemental", {"war_size": 1}, {}, []),
        ("war", {"counts.A": 6, "counts.2": 3}, {"A": 2}, ["Take out 1 × 2.", "Add 2 × A."]),
        ("war", {"counts.K": 0}, {}, ["Take out 4 × K."]),
        ("pit", {"values.Wheat": 90}, {"Wheat": 9}, ["Wheat: points 100 → 90."]),
        (
            "elemental",
            {"beats.Fire": ["Grass", "Darkness"], "counts.Fire": 13, "counts.Metal": 2},
            {"Fire": 13, "Metal": 2, "Darkness": 4},
            [
                "Take out 2 × Metal.",
                "Fire: now beats Darkness; now ties with Metal.",
                "Metal: now ties with Fire.",
                "Darkness: now loses to Fire.",
            ],
        ),
    ],
)
def test_only_cards_that_are_new_or_read_differently_are_printed(
    game, settings, new_cards, sentences
):
    start = {"counts.Metal": 4, "counts.Darkness": 4} if game == "elemental" else {}
    before, after = (balance.load(game, settings=each) for each in (start, start | settings))
    changes = box_changes(boxed_cards(before), boxed_cards(after))
    assert {card.name: card.qty for card in changes.new_cards} == new_cards
    assert list(changes.sentences) == sentences
    assert changes.matchups_differ == ("beats.Fire" in settings)


def test_a_run_that_only_takes_cards_out_says_that_none_needs_printing(cli, stored, fire_font):
    result = cli("export", "--changed", "--out", "a.pdf", "--font", fire_font)
    assert (result.code, "No card needs printing. Take out 1 × <img" in result.err) == (0, True)
    assert not cut_out("a.pdf")
    assert "Changes to your cards Take out 1 ×" in page_words("a.pdf")[0]
    assert "- Take out 1 × &lt;img" in cli("export", "--changed", "--format", "md").out
    result = cli("export", "--changed", "--format", "tts", "--out", "table")
    assert (result.code, "No card needs printing" in result.err) == (2, True)


def test_owners_get_a_matchup_card_for_each_player_and_no_faces(cli):
    Path("a.toml").write_text('game = "elemental"\nacross.players = [2, 4, 3]')
    assert cli("export", "a.toml", "--no-faces", "--out", "a.pdf").code == 0
    assert Counter("Matchups" in card.words for card in cut_out("a.pdf")) == {True: 4}
    leaflet = page_words("a.pdf")[-1]
    assert all(f"With {players} players: Shuffle" in leaflet for players in (2, 3, 4))
