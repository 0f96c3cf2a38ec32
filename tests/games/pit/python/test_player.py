import math
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import balance
from tests.games.pit.python.seating import BASIC, ROOT, acting, table, written

SHORT = {"winning_score": 50}
RIVALS = ("collector",) * 3


def lineup(*players):
    return ("--set", f"lineup={list(players)}", "--set", "winning_score=50")


def test_importing_the_class_is_cheap():
    heavy = "{'numba', 'numpy', 'pydantic'} & set(sys.modules)"
    code = f"import sys; from balance import Player, Seat; print({heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(("seats", "durations"), [(3, (1, 2, 4)), (6, (1, 1, 1))])
def test_basic_in_python_gives_the_figures_of_the_compiled_one(seats, durations):
    keys = ("offer_duration", "response_duration", "trade_duration")
    settings = SHORT | {"max_cycles": 150} | dict(zip(keys, durations, strict=True))
    ours = balance.simulate(table(*[BASIC] * seats, **settings), 250).metrics
    theirs = balance.simulate(table(*["basic"] * seats, **settings), 10_000).metrics
    for name in ("mean_round_cycles", "mean_round_trades", "deadlock_rate", "ten_card_edge"):
        error = math.hypot(*(each[name].high - each[name].low for each in (ours, theirs))) / 3.92
        assert ours[name].value == pytest.approx(theirs[name].value, abs=3.5 * error), name


def test_the_tutorial_builds_a_player_that_plays_legally_and_leads_basic(cli):
    page = (ROOT / "docs" / "pit-player.md").read_text("utf-8")
    source, commands = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert len(source.splitlines()) <= 30
    Path("mine.py").write_text(source)
    runs = [
        cli(*shlex.split(line)[1:], "--set", "winning_score=150", "--json")
        for line in commands.splitlines()
    ]
    assert [each.code for each in runs] == [0, 0, 0]
    best = runs[0].json["ranking"][0]
    assert (best["player"], best["illegal_moves"]) == ("mine.py:Mine", 0)


def test_jobs_change_nothing_even_for_a_player_that_is_careless_with_chance(cli):
    mine = written("""
        import random
        class Mine(Idle):
            def act(self, seat):
                print("thinking")
                return seat.offer(1 + (hash("a") + random.randrange(4)) % 4)

            def confirm(self, seat, responder, number):
                name = next(iter(set(seat.hand)))
                return [name] * number
    """)
    arguments = ("simulate", "pit", *lineup(mine, *RIVALS), "--games", 60, "--json")
    assert cli(*arguments, "--jobs", 1).json == cli(*arguments, "--jobs", 2).json


def test_prints_stay_out_of_the_json(folder):
    mine = acting("print('thinking'); os.write(1, b'aloud')")
    command = [sys.executable, "-m", "balance", "replay", "pit", *lineup(mine, *RIVALS), "--json"]
    done = subprocess.run([*command, "--set", "max_cycles=5"], capture_output=True, text=True)
    assert done.stdout.startswith("{") and "aloud" not in done.stdout
    assert "thinking" not in done.stdout and "thinking" in done.stderr


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("seat.offer(5)", "it offered 5, not 1 to 4 cards"),
        ("seat.offer(2**80)", "it offered 1208925819614629174706176"),
        ("seat.offer('two')", "it offered 'two'"),
        ("'ring'", "act returned 'ring', which is not a move"),
        ("seat.respond(2, ['Wheat'])", "it responded to 2, which is not an offer"),
        ("seat.respond(offer, 'Wheat')", "it gave 'Wheat', which is not a list"),
        ("seat.respond(offer, ['Gold'])", "it gave ['Gold'], which is not a list"),
        ("seat.respond(offer, ['Wheat'] * 16)", "it gave 5 Wheat in a trade of"),
        ("seat.respond(offer, ['Bull', 'Bull'])", "it gave 2 Bull in a trade of"),
        ("seat.respond(offer, ['Wheat', 'Corn'])", "it gave 1 Wheat, 1 Corn in a trade of"),
    ],
)
def test_an_illegal_move_is_refused_counted_and_described(folder, move, words):
    mine = acting(f"return [{move} for offer in seat.offers][0] if seat.offers else None")
    experiment = table(mine, *RIVALS, max_cycles=12)
    result = balance.tournament(experiment, 1).table()
    assert 0 < result.illegal_moves[mine] == result.illegal_moves.sum() < 12
    assert words in result.notes[mine][0]


def test_illegal_confirmations_are_counted_and_shown(cli):
    mine = written("""
        class Mine(Idle):
            def act(self, seat):
                assert not any(trade.gave for trade in seat.trades)
                return seat.offer(2)

            def confirm(self, seat, responder, number):
                return ["Bear", "Bear"]
    """)
    arguments = ("simulate", "pit", *lineup(mine, *RIVALS), "--set", "max_cycles=30", "--games", 5)
    assert cli(*arguments, "--json").json["metrics"]["mean_illegal_moves.Mine"]["value"] > 1
    assert "mean_illegal_moves.Mine" in cli(*arguments).out


def test_a_seat_knows_its_own_cards_and_only_what_it_heard(folder):
    mine = written(f"""
        sys.path.append({str(ROOT / "experiments")!r})
        from collections import Counter
        from basic_player import Basic

        class Mine(Basic):
            def new_round(self, seat):
                assert not (seat.offers or seat.trades or seat.refused or seat.my_offers)
                self.dealt = seat.hand

            def act(self, seat):
                hand = Counter(self.dealt)
                for trade in seat.trades:
                    mine = seat.number in (trade.caller, trade.responder)
                    assert len(trade.gave) == len(trade.got) == trade.number * mine
                    hand.subtract(trade.gave)
                    hand.update(trade.got)
                    busy = range(trade.cycle + 1, trade.cycle + 4) if mine else ()
                    assert not any(offer.cycle in busy for offer in seat.offers)
                    assert seat.cycle not in busy
                assert +hand == seat.hand
                assert all(0 < seat.cycle - offer.cycle <= 10 for offer in seat.offers)
                assert all(offer.caller != seat.number for offer in seat.offers + seat.refused)
                move = super().act(seat)
                seat.hand.clear()
                return move
    """)
    metrics = balance.simulate(table(mine, mine, *RIVALS, winning_score=150), 10).metrics
    assert metrics["style_win_rate.Mine"].value > 0
    assert metrics["mean_illegal_moves.Mine"].value == 0


@pytest.mark.parametrize("command", ["simulate", "tournament", "tune"])
def test_an_exception_names_the_player_the_line_and_a_replay_that_repeats_it(cli, command):
    mine = acting("return 1 / (seat.hand['Wheat'] - 4) and None")
    options = (*lineup(*RIVALS, mine), "--set", "max_cycles=40", "--seed", 7)
    failed = cli(command, "pit", *options)
    assert failed.code == 1
    message = failed.err.splitlines()[-1]
    assert "mine.py, line 13, in act: ZeroDivisionError: division by zero (Mine in seat" in message
    again = cli(*shlex.split(message.partition(": balance ")[2].removesuffix(")")))
    assert (again.code, again.err.splitlines()[-1]) == (1, message)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("class Mime(Idle): pass", 'Did you mean "Mime"?'),
        ("class Mine: pass", "must be a subclass of balance.Player"),
        ("class Mine(Player):\n def act(self, seat): pass", "needs a method called confirm"),
    ],
)
def test_a_class_that_cannot_play_is_bad_input(cli, source, words):
    failed = cli("tournament", "--player", written(source), "--games", 1)
    assert failed.code == 2 and words in failed.err


def test_sweep_and_compare_seat_a_python_player(cli):
    options = (*lineup(BASIC, *RIVALS), "--games", 8, "--json")
    cell = cli("sweep", "pit", "trade_duration=3,4", *options).json["cells"][1]
    assert cell["metrics"] == cli("compare", "pit", "pit", *options).json["a"]["metrics"]
    assert "style_win_rate.Basic" in cell["metrics"]
