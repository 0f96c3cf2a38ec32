"""`vary`: a set-up for each player count."""

from itertools import product
from pathlib import Path

import pypdfium2
import pytest

import balance

# The length and the last seat's share follow from the settings, so the cheapest set-up is known.
GAME = """
SETTINGS = {
    "rounds": {"default": 8, "min": 4, "max": 14, "price": 1},
    "coins": {"third": {"default": 3, "min": 3, "max": 7, "price": 1}},
    "seconds_per_turn": 60,
}
TARGETS = {"median_minutes": {"min": 19.5, "max": 24.5}, "seat_gap": {"max": "12%"}}
GAMES = 300
def rules(settings, table):
    seats = range(1, settings.players + 1)
    is_fair = settings.players == 2 or settings.coins["third"] >= 5
    lucky = table.roll(settings.players if is_fair else 2)
    return {"winner": lucky, "turns": settings.rounds * len(seats)}
"""
FILE = 'game = "mine.py"\nvary = ["rounds", "coins.*"]\n[across]\nplayers = [2, 3, 4]\n'


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    (folder / "mine.py").write_text(GAME)
    (folder / "mine.toml").write_text(FILE.replace("3, 4", "3"))
    return balance.tune(folder / "mine.toml", 40, out=folder / "run")


@pytest.fixture
def write(folder):
    Path("mine.py").write_text(GAME)

    def written(text):
        Path("mine.toml").write_text(text)
        return "mine.toml"

    return written


def test_the_cost_is_that_of_enumeration(run):
    def least(players):
        return min(
            abs(rounds - 8) + coins - 3
            for rounds, coins in product(range(4, 15), range(3, 8))
            if 19.5 <= rounds * players <= 24.5 and (players == 2 or coins >= 5)
        )

    assert (run.met, run.change_cost) == (True, least(2) + least(3))
    assert list(run.changes) == [
        "With 2 players: rounds 8 → 10",
        "With 3 players: coins (third) 3 → 5",
    ]


def test_a_setting_is_not_shown_where_it_is_never_read(run):
    best = run.summary["best"]
    assert best["design"]["players=2"] == {"rounds": 10}
    assert [each["design"]["coins"]["third"] for each in best["across"]] == [3, 5]
    assert "8 → 10" in (run.path / "report.html").read_text("utf-8")


def test_each_count_passes_by_itself_and_the_rules_give_the_table(run, cli):
    for players in 2, 3:
        assert cli("simulate", run.path, "--set", f"players={players}", "--check").code == 0
    assert cli("replay", run.path, "--json").json["turns"] == 20
    rules = cli("export", run.path, "--format", "md").out
    assert "| With | 2 players | 3 players |" in rules
    assert "| coins (third) | – | 5 |\n| rounds | 10 | 8 |" in rules
    swept = balance.sweep(run.path, {"players": [2, 3]}, 20).table()
    assert list(swept["median_turns"]) == [20, 24]


def test_a_change_under_one_condition_can_be_vetoed(run, folder, no_charts):
    revised = balance.revise(run, 6, veto=1, out="again")
    assert not revised.met
    assert revised.summary["best"]["design"]["players=2"] == {"rounds": 8}


def test_a_set_up_needs_no_search_and_gives_way_to_an_option(write):
    source = write(FILE.replace("vary", "#") + '[design."players=3"]\nrounds = 5\n')

    def turns(**settings):
        found = balance.simulate(balance.load(source, settings=settings), 10).to_json()
        return [each["metrics"]["median_turns"]["value"] for each in found["across"]]

    assert (turns(), turns(rounds=6), turns(players=3)) == ([16, 15, 32], [12, 18, 24], [15])


def test_the_printed_set_up_gives_the_usual_value_where_a_count_has_none_of_its_own(write, cli):
    source = write(FILE.replace("vary", "#") + '[design."players=3"]\nrounds = 5\n')
    assert "| rounds | 8 | 5 | 8 |" in cli("export", source, "--format", "md").out
    war = 'game = "war"\nacross.players = [2, 3]\n[design]\nwar_size = 1\n'
    war += '[design."players=3"]\nwar_size = 2\n'
    assert cli("export", write(war), "--no-faces", "--out", "rules.pdf").code == 0
    with pypdfium2.PdfDocument("rules.pdf") as pages:
        words = " ".join(page.get_textpage().get_text_range() for page in pages).split()
    assert "Set-up With 2 players 3 players war size 1 2" in " ".join(words)


@pytest.mark.parametrize(
    ("game", "key", "axis", "values"),
    [
        ("war", "war_size", "players = [2, 3]", "[1, 3]"),
        ("pit", "winning_score", "bull_bear = [true, false]", "[100, 500]"),
    ],
)
def test_war_and_pit_have_a_knob_for_each_condition(write, game, key, axis, values):
    text = f'game = "{game}"\nvary = ["{key}"]\n[across]\n{axis}\n[search]\n{key} = {values}\n'
    result = balance.simulate(write(text), 4)
    space = result.experiment.space
    assert [each.name.partition(" when ")[0] for each in space.knobs] == [key, key]
    home = [each.home for each in space.knobs]
    assert space.design(tuple(home)) == space.start
    moved = (home[0], 1 - home[1])
    (change,) = space.changes(space.design(moved))
    assert (change.key, space.cost(moved)) == (space.knobs[1].name, space.knobs[1].costs[moved[1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("rounds", "ronds"), 'vary: unknown setting "ronds". Did you mean "rounds"'),
        (FILE.partition("[across]")[0], "vary: needs conditions"),
        (FILE.replace("rounds", "players"), "players is a condition"),
        (FILE + '[design."players=7"]\nrounds = 5', 'unknown condition "players=7"'),
        (FILE + '[design."players=2"]\nrounds = 50', "design.rounds: under players=2"),
    ],
)
def test_a_fault_exits_with_2(write, cli, text, message):
    refused = cli("tune", write(text))
    assert refused.code == 2
    assert message in refused.err
