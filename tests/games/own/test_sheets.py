"""Cards and factions from the designer's sheets."""

import shutil
from pathlib import Path

import pytest

import balance
from balance.simulation.batches import Simulator
from balance.stats.streams import Stream
from balance.stats.tally import Count

HEROES = "Hero,Hit Points,speed,motto\nAnn,6,1.5,Hi\nSt. Bo,3,,=1+1\nCy,3,2,\n"
DUEL = """
GAMES = 6_000
SHEETS = {"heroes": {"file": "heroes.csv", "tune": TUNE}}
FACTIONS = "heroes"
TARGETS = {"pairing_gap": {"max": "5%"}}
def rules(settings, table):
    a, b = table.factions[1], table.factions[2]
    assert a is settings.heroes[a.name] and list(settings.heroes)[0].name == "Ann"
    return {"winner": 1 if table.chance(a.hit_points / (a.hit_points + b.hit_points)) else 2}
"""
HIT_POINTS = {"Hit Points": {"min": 1, "max": 9, "price": 1}}


def write(sheet=HEROES, tune=HIT_POINTS, source=DUEL):
    Path("heroes.csv").write_text(sheet, "utf-8")
    Path("duel.py").write_text(source.replace("TUNE", repr(tune)), "utf-8")
    return "duel.py"


def values(experiment):
    return {knob.name: list(knob.values) for knob in experiment.space.knobs}


def test_each_tuned_number_is_a_setting(folder):
    tune = {"hit_points": {"min": 4, "max": 5}, "speed": {"within": 1, "step": 0.5}}
    assert values(balance.load(write(tune=tune))) == {
        "heroes.Ann.hit_points": [4, 5, 6],  # a range takes in the cell's own value
        "heroes.Ann.speed": [0.5, 1, 1.5, 2, 2.5],
        "heroes.St. Bo.hit_points": [3, 4, 5],  # and its blank speed stays blank
        "heroes.Cy.hit_points": [3, 4, 5],
        "heroes.Cy.speed": [1, 1.5, 2, 2.5, 3],
    }


def test_fractions_stay_as_round_as_the_designer_wrote_them(folder):
    sheet, tune = "Hero,Hit Points,aim\nAnn,1,0.6\nBo,1,0.55\n", {"aim": {"min": 0.5, "max": 0.7}}
    assert values(balance.load(write(sheet, tune)))["heroes.Ann.aim"] == [0.5, 0.55, 0.6, 0.65, 0.7]
    page = balance.export(balance.load("duel.py", settings={"heroes.Ann.aim": 0.625}), format="md")
    assert ("| 0.625 |" in page, "| 5 |" in page) == (True, True)
    assert len(values(balance.load(write(sheet + "Cy,1,0.501\n", tune)))["heroes.Ann.aim"]) == 21


@pytest.mark.parametrize("key", ["heroes.St. Bo.speed", "heroes.Ann.hit_points"])
def test_a_cell_that_is_blank_or_not_tuned_is_no_setting(folder, key):
    with pytest.raises(balance.InputError, match='only a number in a column under "tune"'):
        balance.load(write(tune={"speed": {"within": 1}}), settings={key: 2})


def test_a_column_a_row_and_a_cell_each_take_limits_prices_and_values(cli):
    write()
    Path("duel.toml").write_text("""
        game = "duel.py"
        fixed = ["heroes.Cy"]
        search = { "heroes.*.hit_points" = { min = 2, max = 4 }, heroes.Ann.hit_points.max = 6 }
        change_cost = { "heroes.*.hit_points" = 3, "heroes.St. Bo.hit_points" = 5 }
    """)
    experiment = balance.load("duel.toml")
    assert [knob.costs for knob in experiment.space.knobs] == [[12, 9, 6, 3, 0], [5, 0, 5]]
    Path("copy.toml").write_text(balance.export(experiment))
    assert balance.load("copy.toml") == experiment
    level = balance.load("duel.py", settings={"heroes.*.hit_points": 4})
    assert not level.space.knobs
    assert balance.compare("duel.py", level, 10).changes["heroes.St. Bo.hit_points"] == (3, 4)
    swept = balance.sweep("duel.py", {"heroes.Ann.hit_points": [3, 9]}, 600).table()
    assert swept["faction_win_rate.Ann"][0] < 0.6 < swept["faction_win_rate.Ann"][1]


def test_factions_meet_equally_often_and_have_their_true_odds(folder):
    games = 6_000
    result = balance.simulate(write(), games)
    metrics, error = result.metrics, (2 / 9 / (games / 3)) ** 0.5
    assert metrics["pairing_win_rate.Ann.Cy"].value == pytest.approx(2 / 3, abs=4 * error)
    assert metrics["pairing_win_rate.Cy.Ann"].value == pytest.approx(1 / 3, abs=4 * error)
    assert metrics["faction_gap"].value == pytest.approx(1 / 6, abs=4 * error)
    assert metrics["pairing_gap"].low < 1 / 6 < metrics["pairing_gap"].high
    game = result.experiment.game
    tally = Simulator(game).tally(result.experiment.design, Stream(0), range(600))
    assert tally.part("pairing_win_rate.Ann.St. Bo", Count).games == 200


@pytest.mark.parametrize(("luck", "gap"), [(0.5, 0), (0.8, 0.3)])
def test_factions_in_teams_are_fair_when_each_wins_half(folder, luck, gap):
    source = (
        DUEL[: DUEL.index("    a, b")]
        + f"""
    side = [1, 3] if "Ann" in (table.factions[1], table.factions[3]) else [2, 4]
    return {{"winner": side if table.chance({luck}) else [3 - side[0], 7 - side[1]]}}
"""
    )
    experiment = balance.load(write(HEROES + "Di,3,1,\n", source=source), settings={"players": 4})
    found = balance.simulate(experiment, 2_400).metrics["faction_gap"]
    assert found.value == pytest.approx(gap, abs=4 * (0.25 / 2_400) ** 0.5)


def test_the_terminal_shows_only_the_ends_of_a_long_family(cli):
    write("Hero,Hit Points\nAnn,90\n" + "".join(f"H{at},{at}\n" for at in range(1, 8)))
    lines = cli("simulate", "duel.py", "--games", 560).out.splitlines()
    pairings = [line for line in lines if line.startswith(("pairing_win_rate", "…"))]
    assert pairings[0].startswith("pairing_win_rate.Ann.")
    assert (len(pairings), pairings[8][:9]) == (17, "… 40 more")
    assert sum(line.startswith("faction_win_rate") for line in lines) == 8


def test_a_run_reads_like_patch_notes_and_needs_no_original(cli):
    Path("game").mkdir()
    for name in write(), "heroes.csv":
        shutil.move(name, "game")
    run = balance.tune("game/duel.py", 15, out="run")
    assert (run.met, run.changes) == (True, ["Ann: hit points 6 → 3"])
    shutil.rmtree("game")
    shutil.move("run", "moved")
    assert cli("report", "moved").code == 0
    assert cli("export", "moved", "--out", "new.csv").code == 0
    assert Path("new.csv").read_text("utf-8") == HEROES.replace("Ann,6", "Ann,3")
    assert cli("simulate", "moved", "--check", "--seed", 1).code == 0
    resumed = cli("tune", "moved", "--out", "moved", "--resume", "--trials", 16, "--json")
    assert resumed.json["trials"] == 16


def test_a_run_lists_what_was_unmet_of_a_long_family_and_warns_once(cli):
    sheet = "Hero,Hit Points\nAnn,27\n" + "".join(f"H{at},3\n" for at in range(8)) + "Total,51\n"
    write(sheet, {"Hit Points": {"min": 3, "max": 27, "step": 24}})
    Path("duel.toml").write_text("""
        game = "duel.py"
        search."heroes.Ann.hit_points" = true
        targets = { pairing_gap = "off", "pairing_win_rate.*" = { max = 0.8 } }
    """)
    told = cli("tune", "duel.toml", "--out", "run", "--jobs", 1)
    # A trial's first 32 games leave some of the 36 pairings unplayed, which is no miss.
    assert "Ann: hit points 27 → 3" in told.out
    assert ("pairing_win_rate.Ann.H0" in told.out, "rate.H0.H1" in told.out) == (True, False)
    note = "met both before and after: 64 of the 72 in pairing_win_rate.*"
    assert note in told.out
    assert note in Path("run/report.html").read_text("utf-8")
    assert told.err.count("Total") == 1


def test_later_games_go_to_the_pairings_in_doubt(folder):
    # Only Ann against the weakest is near the band's edge.
    names = [f"Hero {at},{103 if at else 100}" for at in range(6)]
    write("Hero,Hit Points\nAnn,107\n" + "\n".join(names), {})
    experiment = balance.load("duel.py", targets={"pairing_gap": "..4%"})
    result = balance.simulate(experiment, check=True)
    tally = result._measurement.tally
    counts = [part.games for name, part in tally.parts.items() if name.startswith("pairing_win")]
    assert result.met
    assert tally.part("draw_rate", Count).games < result.games  # from evenly seated games alone
    assert max(counts) > 1.5 * min(counts)


@pytest.mark.parametrize(
    ("sheet", "tune", "old", "new", "cause"),
    [
        (HEROES, HIT_POINTS, "heroes.csv", "hero.csv", "no file .*hero.csv"),
        (HEROES, {"health": {"within": 1}}, "", "", "health"),
        (HEROES, {"speed": {"min": 1}}, "", "", "needs a min and a max"),
        (HEROES + "Ann,6,1.5,Hi\n", HIT_POINTS, "", "", "Ann"),
        (HEROES, HIT_POINTS, 'FACTIONS = "heroes"', 'FACTIONS = "hero"', 'mean "heroes"'),
        (HEROES, HIT_POINTS, "GAMES", 'SETTINGS = {"players": 4}\nGAMES', "there are 3"),
        (HEROES, HIT_POINTS, "GAMES", 'SETTINGS = {"heroes": 4}\nGAMES', "a setting's too"),
        ("Hero,Hit Points\n" + "".join(f"H{n},1\n" for n in range(31)), {}, "", "", "2 to 30"),
    ],
)
def test_a_faulty_sheet_or_declaration_is_named(folder, sheet, tune, old, new, cause):
    with pytest.raises(balance.InputError, match=cause):
        balance.load(write(sheet, tune, DUEL.replace(old, new)))


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("a.hit_points -= 1", "a variable of your own"),
        ("a.hp", "It has: hit_points, speed"),
        ('a["speed"]', "not keys: row.hit_points"),
        ("table.factions[0]", "no seat 0"),
    ],
)
def test_a_row_is_read_only_and_knows_its_columns(folder, line, remedy):
    with pytest.raises(balance.RunError, match=f"line 9, in rules: .*{remedy}"):
        balance.simulate(write(source=DUEL.replace("    return", f"    {line}\n    return")), 5)
