"""The metrics of the standings, against exact figures."""

from itertools import pairwise, product
from pathlib import Path

import pytest

import balance

# Each round, one seat gains a boat or two goods. Whoever then has 4 points puts seat 3 out.
RACE = """
SETTINGS = {"players": 3, "seconds_per_turn": 60}
def rules(settings, table):
    scores = {seat: {"boats": 0, "goods": 0} for seat in (1, 2, 3)}
    for turn in range(5):
        seat, source = table.roll(len(scores)), ["boats", "goods"][table.roll(2) - 1]
        scores[seat][source] += 1 + (source == "goods")
        totals = {seat: sum(score.values()) for seat, score in scores.items()}
        if max(totals[1], totals[2]) >= 2 + turn // 3:
            scores.pop(3, None)
        table.standings(scores)
    best = max(totals[seat] for seat in scores)
    winners = [seat for seat in scores if totals[seat] == best]
    return {"winner": winners[0] if len(winners) == 1 else None, "turns": 5}
"""
HARBOUR = Path(__file__).with_name("examples") / "harbour.py"


class Scripted:
    """A table whose dice are given, so that every game can be listed with its chance."""

    def __init__(self, rolls):
        self.rolls, self.chance, self.told = iter(rolls), 1.0, []

    def roll(self, sides):
        number = next(self.rolls)
        self.chance *= (number <= sides) / sides
        return min(number, sides)

    def standings(self, scores):
        self.told.append({seat: dict(score) for seat, score in scores.items()})


def alone(end, scores):
    found = [key for key in scores if scores[key] == end(scores.values())]
    return found[0] if len(found) == 1 else None


def exact_figures():
    sums, space = {}, {}
    exec(RACE, space)
    for rolls in product(*[(1, 2, 3), (1, 2)] * 5):
        table = Scripted(rolls)
        winner = space["rules"](None, table)["winner"]
        if not table.chance:
            continue
        told = [{seat: sum(score.values()) for seat, score in each.items()} for each in table.told]
        top, second, *_ = sorted(told[-1].values(), reverse=True)
        leaders = [seat for each in told if (seat := alone(max, each))]
        out = next((at for at, each in enumerate(told, 1) if 3 not in each), 5)
        pairs = {
            "mean_winning_score": (top, 1),
            "mean_margin": (top - second, 1),
            "mean_lead_changes": (sum(a != b for a, b in pairwise(leaders)), 1),
            **{f"out by {turn}": (out <= turn, 1) for turn in range(1, 6)},
        }
        for name, end in ("runaway_rate", max), ("comeback_rate", min):
            if winner and (seat := alone(end, told[2])):
                pairs[name] = seat == winner, 1
        if winner:
            pairs["score_share.boats"] = table.told[-1][winner]["boats"], top
            pairs["main_source_rate.boats"] = alone(max, table.told[-1][winner]) == "boats", 1
        for name, pair in pairs.items():
            before = sums.get(name, (0, 0))
            sums[name] = [old + table.chance * new for old, new in zip(before, pair, strict=True)]
    exact = {name: x / y for name, (x, y) in sums.items()}
    shares = [exact.pop(f"out by {turn}") for turn in range(1, 6)]
    return exact | {"median_first_out_minutes": 1 + sum(each < 0.5 for each in shares)}


def load(source, targets=(), **settings):
    Path("mine.py").write_text(source)
    return balance.load("mine.py", settings=settings, targets=targets)


def test_each_metric_agrees_with_every_game_listed(folder):
    result = balance.simulate(load(RACE), 5_000)
    for name, truth in exact_figures().items():
        found = result.metrics[name]
        assert abs(found.value - truth) <= found.high - found.low, name  # four standard errors
    (chart,) = (each for each in result._views()[""] if each.key == "lead")
    points = dict(chart.lines[0].points)
    assert (points[50].value, points[100].value) == (result.metrics["runaway_rate"].value, 1)


def test_one_call_a_round_gives_harbours_own_figures(folder):
    metrics = balance.simulate(balance.load(HARBOUR, settings={"lineup": "random"}), 600).metrics
    for name in "mean_margin", "mean_lead_changes", "runaway_rate":
        by_hand = name.replace("mean_", "mean_own_") if "mean" in name else f"own_{name}"
        assert metrics[name].value == pytest.approx(metrics[by_hand].value)
    boats, total = metrics["mean_own_boats"].value, metrics["mean_own_points"].value
    assert metrics["score_share.boats"].value == pytest.approx(boats / total)


def test_a_figure_of_the_designers_keeps_its_name(folder):
    source = 'FIGURES = {"margin": "Mine"}\n' + RACE.replace('"turns": 5', '"margin": 99')
    metrics = balance.simulate(load(source), 50).metrics
    assert (metrics["mean_margin"].value, "runaway_rate" in metrics) == (99, True)


def test_a_game_with_no_standings_has_none_of_these(folder):
    source = "def rules(settings, table): return {'winner': table.roll(2)}"
    assert "runaway_rate" not in balance.simulate(load(source), 20).metrics
    with pytest.raises(balance.InputError, match="runaway_rate"):
        balance.simulate(load(source, ["runaway_rate=..80%"]), 20)


def test_a_share_of_penalties_has_its_interval_the_right_way_up(folder):
    source = """
def rules(settings, table):
    table.standings({1: {"cards": -3 - table.roll(2), "chips": 1}, 2: -9})
    return {"winner": 1}
"""
    share = balance.simulate(load(source), 400).metrics["score_share.cards"]
    assert share.low < 4.5 / 3.5 < share.high


@pytest.mark.parametrize(("interest", "answer"), [(3, "Yes"), (0, "No")])
def test_the_audit_asks_about_the_course_and_tune_stops_a_runaway(folder, interest, answer):
    source = """
SETTINGS = {"interest": {"default": 3, "min": 0, "max": 3, "step": 3}}
TARGETS = {"runaway_rate": {"max": "85%"}}
GAMES = 500
def rules(settings, table):
    scores = {seat: {"dice": 0, "gifts": 0} for seat in (1, 2)}
    for _ in range(6):
        totals = {seat: sum(scores[seat].values()) for seat in scores}
        for seat in scores:
            scores[seat]["dice"] += table.roll("2d6")
            scores[seat]["gifts"] += settings.interest * (totals[seat] > totals[3 - seat])
        table.standings(scores)
    return {"winner": max(scores, key=lambda seat: sum(scores[seat].values()))}
"""
    source = source.replace("settings.interest *", "2 * settings.interest *")
    answers = balance.audit(load(source, interest=interest)).answers
    assert answers["Is it decided early?"][0].startswith(answer)
    assert answers["Is there more than one way to win?"][0].startswith("No. ")
    if interest:
        run = balance.tune(load(source), 2, out="run")
        assert (run.met, run.changes) == (True, ["Change interest from 3 to 0"])
        assert "How often the leader goes on to win" in Path("run/report.html").read_text("utf-8")


def test_a_replay_tells_the_new_calls_and_a_seat_only_its_own(cli):
    caravan = Path(__file__).parents[3] / "experiments/caravan.py"
    options = "replay", caravan, "--set", "lineup=random/last", "--set", "rounds=2", "--all"
    whole, one_side = cli(*options).out, cli(*options, "--seat", 2).out
    assert "The deck gets 1 card underneath: [" in whole
    assert whole.count("Standings: seat 1 has") > 1
    assert "Seat 1 peeks at a card" in one_side
    assert ("underneath:" in one_side, one_side.count("Standings")) == (False, 1)
    assert "Seat" not in one_side.partition("Standings")[2].partition("\n\n")[0]  # play is over
    assert cli(*options, "--json").json["log"][-1]["value"].keys() == {"1", "2"}
