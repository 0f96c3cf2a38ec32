import json
import re
import tomllib
from pathlib import Path

import pytest

import balance
from tests.sheets.books import book_of, xlsx

RING = "Fire,Grass;Metal\nWater,Fire\nGrass,Water\nMetal,Water;Metal\n"


@pytest.fixture
def init(cli):
    def run(*options, **files):
        for option, text in files.items():
            Path(option).write_text(text, "utf-8")
            options += (f"--{option}", option)
        return cli("init", "elemental", *options)

    return run


def test_it_says_what_it_understood_beside_the_experiment(init):
    done = init(beats=RING, deck="5 fire\n4 Water\n3 GRASS")
    for line in (
        "4 types, 5 matchups",
        "Fire beats Grass, Metal",
        "0 mutual pairs",
        "1 self-matchup",
    ):
        assert line in done.err
    file = tomllib.loads(done.out)
    assert file["design"]["counts"] == {"Fire": 5, "Water": 4, "Grass": 3, "Metal": 0}
    assert file["search"]["counts.Metal"] == {"min": 0, "max": 0}


def test_cards_are_shared_equally(init):
    counts = tomllib.loads(init("--cards", 10, beats=RING).out)["design"]["counts"]
    assert list(counts.values()) == [3, 3, 2, 2]


def test_a_list_alone_keeps_the_matchups_of_types_that_the_game_knows(init):
    assert tomllib.loads(init(deck="2 FIRE\n2 Grass").out)["design"]["beats"]["FIRE"] == ["Grass"]
    assert "every pair ties" in init(deck="2 Fire\n2 Oak").err


def test_the_experiment_tunes_as_it_stands(init):
    assert init("--out", "mine.toml", beats=RING, deck="5 Fire\n4 Water\n4 Grass").code == 0
    assert balance.tune("mine.toml", 40).met


@pytest.mark.parametrize(("types", "cards"), [(2, 2), (3, 1000), (128, 256)])
def test_limits_hold_the_deck_at_any_size(init, types, cards):
    chart = json.dumps({f"T{at}": [f"T{at - 1}"] * bool(at) for at in range(types)})
    init("--cards", cards, "--out", "mine.toml", beats=chart)
    experiment = balance.load("mine.toml")
    limits = experiment.space.tables.limits["counts"]
    assert all(limits["min"] <= count <= limits["max"] for count in experiment.design.counts)


@pytest.mark.parametrize("ending", ["csv", "json"])
def test_an_export_reads_back(cli, ring, ending):
    cli("export", ring, "--out", f"deck.{ending}")
    done = cli(
        "init",
        "elemental",
        "--beats",
        f"deck.{ending}",
        "--deck",
        f"deck.{ending}",
        "--out",
        "b.toml",
    )
    assert done.code == 0
    assert balance.load("b.toml").design.beats == balance.load(ring).design.beats
    assert balance.load("b.toml").design.counts == balance.load(ring).design.counts
    assert balance.load("b.toml").design.types == balance.load(ring).design.types


def test_awkward_names_stay_text_even_in_comments(init, awkward_names):
    names = [*awkward_names, 'a "b" \\ #c', "[design.beats]"]
    for first in range(len(names)):
        order = names[first:] + names[:first]
        beats = {name: [order[at - 1]] for at, name in enumerate(order)}
        done = init(beats=json.dumps(beats))
        assert f"{order[1]} beats {order[0]}\n" in done.err
        file = tomllib.loads(re.sub(r'^# (?=dealt|"counts)', "", done.out, flags=re.MULTILINE))
        assert file["design"]["beats"] == beats
        assert file["design"]["dealt"][0] == {order[0]: 2}
        assert f"counts.{order[0]}" in file["search"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pit --cards 9", "takes no --beats"),
        ("elemental --transpose", "add --beats"),
        ("elemental --deck a --cards 9", "leave out --cards"),
        ("elemental --cards 3", "--cards: 8 types need a card each"),
        ("elemental --cards 1001", "--cards: a deck has at most 1,000 cards"),
        ("elemental --beats missing.csv", "missing.csv: cannot be read"),
    ],
)
def test_bad_options(cli, arguments, message):
    done = cli("init", *arguments.split())
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_too_many_cards_are_counted_as_they_were_asked_for(cli):
    refused = cli("init", "elemental", "--cards", 9_000)
    assert "--cards: a deck has at most 1,000 cards, not 9,000" in refused.err


def test_a_starter_is_written_around_one_tab_of_a_workbook(cli):
    tabs = {name: [["name", "cost"], [name, 1], ["Elf", 2]] for name in ("Heroes", "Foes")}
    Path("all.xlsx").write_bytes(xlsx(book_of(**tabs)))
    assert cli("init", "custom", "--deck", "all.xlsx#Foes", "--out", "mine.toml").code == 0
    assert balance.load("mine.toml").space.knobs[0].name == "cards.Foes.cost"
