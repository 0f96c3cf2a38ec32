"""A designer's `rules`, through the public functions."""

import math
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import balance
from balance.games.own.batches import played_batch
from balance.games.own.lineup import seating
from balance.stats.streams import Stream

TIC_TAC_TOE = """
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
def rules(settings, table):
    board = [0] * 9
    for turn in range(9):
        me = turn % 2 + 1
        board[table.choose(me, [at for at in range(9) if not board[at]], board=board)] = me
        if any(board[a] == board[b] == board[c] == me for a, b, c in LINES):
            return {"winner": me}
    return {"winner": None}
"""
PIG = """
SETTINGS = {"head_start": 0, "lineup": "hold_at_20"}
STRATEGIES = ["hold_at_20"]
def hold_at_20(options, view, rng):
    return "hold" if view.pot >= 20 else "roll"
def rules(settings, table):
    scores, me = {1: 0, 2: settings.head_start}, 1
    while True:
        pot = 0
        while (die := table.roll(6)) > 1:
            pot += die
            if scores[me] + pot >= 100:
                return {"winner": me}
            if table.choose(me, ["roll", "hold"], pot=pot) == "hold":
                scores[me] += pot
                break
        me = 3 - me
"""
# Each seat takes a coin or a gem in secret. A gem is worth more, so it is always right.
GEMS = """
GAMES = 400
SETTINGS = {"learner_training": 4_000, "gem": {"default": 4, "min": 0, "max": 4}}
STRATEGIES = ["greedy", "modest", "fickle"]
def greedy(options, view, rng): return "gem" if "gem" in options else options[0]
def modest(options, view, rng): return "coin"
def fickle(options, view, rng): return rng.choice(options)
def rules(settings, table):
    deck, totals = table.deck(["high", "low"]), {}
    for seat in (1, 2):
        print("Seat", seat, "thinks")
        took = table.choose_secretly(seat, ["coin", "gem"])
        totals[seat] = 2 * settings.gem * (took == "gem") + (deck.draw(seat) == "high")
    return {"winner": max(totals, key=totals.get)}
"""
ERRORS = 4  # standard errors allowed


def load(source, targets=(), **settings):
    Path("mine.py").write_text(source)
    return balance.load("mine.py", settings=settings, targets=targets)


def is_near(estimate, truth, games):
    return abs(estimate.value - truth) <= ERRORS * math.sqrt(truth * (1 - truth) / games)


def test_random_tic_tac_toe_has_its_known_odds(folder):
    games = 10_000
    metrics = balance.simulate(load(TIC_TAC_TOE, lineup="random"), games).metrics
    first, second, draw = Fraction(737, 1260), Fraction(121, 420), Fraction(8, 63)
    assert is_near(metrics["draw_rate"], draw, games)
    assert is_near(metrics["seat_win_rate.1"], first / (first + second), games * (1 - draw))
    assert metrics["longest_turns"].value == 9  # the choices made


@pytest.mark.parametrize(("head_start", "rate"), [(0, 0.5347), (6, 0.5)])
def test_pig_has_its_known_odds_when_both_hold_at_20(folder, head_start, rate):
    result = balance.simulate(load(PIG, head_start=head_start), 10_000)
    assert is_near(result.metrics["seat_win_rate.1"], rate, result.games)


def test_teams_are_fair_when_each_wins_half(folder):
    source = """
def rules(settings, table):
    return {"winner": [1] if table.chance(settings.p) else [2, 3]}
SETTINGS = {"players": 3, "p": 0.5, "lineup": "random"}
"""
    fair, unfair = (balance.simulate(load(source, p=p), 4_000) for p in (0.5, 0.8))
    assert is_near(fair.metrics["seat_win_rate.2"], 0.5, 4_000)
    assert fair.metrics["seat_gap"].low == 0
    assert unfair.metrics["seat_gap"].low < 0.8 - 0.4 < unfair.metrics["seat_gap"].high
    assert set(fair.games_table().winner) == {1, "2 3"}
    assert balance.tournament(fair.experiment, 30).to_json()["unfinished"] == 0
    (chart,) = (each for each in fair._views()[""] if each.key == "seat_win_rate")
    assert chart.reference == pytest.approx(0.5, abs=0.02)


def test_a_seat_that_is_left_out_of_shared_wins_has_a_gap_inside_its_interval(folder):
    source = 'def rules(settings, table): return {"winner": [1, 2] if table.chance(0.9) else 3}'
    gap = balance.simulate(load(source, players=3), 1_000).metrics["seat_gap"]
    assert gap.low < 1.9 / 3 - 0.1 < gap.high
    assert gap.low < gap.value < gap.high


@pytest.mark.parametrize("players", [1, 3])
def test_one_seat_or_one_team_has_a_won_rate(folder, players):
    source = """
FIGURES = {"margin": "Of a win", "close_rate": "Of a win"}
def rules(settings, table):
    die = table.roll(4)
    if die > 2:
        everyone = list(range(1, settings.players + 1))
        return {"winner": everyone, "margin": die, "close_rate": die == 3}
    return {"winner": None}
"""
    experiment = load(source, {"won_rate": "40%..60%"}, players=players, lineup="random")
    result = balance.simulate(experiment, 2_000)
    assert (result.met, "seat_gap" in result.metrics) == (True, False)
    assert is_near(result.metrics["close_rate"], 0.5, 1_000)  # of the games that have it
    assert 3.4 < result.metrics["mean_margin"].value < 3.6
    assert balance.sweep(experiment, "players=1,2", 50).table()["won_rate"].notna().all()
    with pytest.raises(balance.InputError, match="sweep lineup="):
        balance.tournament(experiment, 10)


def test_a_lost_cooperative_game_counts_against_its_cards(folder):
    source = """
def rules(settings, table):
    lucky = table.deck(["Sun", "Rain"]).draw(1) == "Sun" or table.chance(0.25)
    return {"winner": [1, 2] if lucky else None}
"""
    metrics = balance.simulate(load(source, {"won_rate": "0.5.."}), 1_000).metrics
    assert metrics["holder_win_rate.Sun"].value == 1
    assert is_near(metrics["holder_win_rate.Rain"], 0.25, 500)


@pytest.mark.parametrize(
    ("ending", "otherwise", "metric"),
    [
        ('"winner": 1', '"winner": None', "seat_gap"),
        ('"winner": [1, 2]', '"winner": None', "won_rate"),
        ('"unfinished": True', '"unfinished": True', "seat_gap"),
    ],
)
def test_a_game_that_random_players_never_win_may_yet_be_a_contest(
    folder, ending, otherwise, metric
):
    source = f"""
STRATEGIES = ["knowing"]
def knowing(options, view, rng): return 7
def rules(settings, table):
    if all(table.choose(1, range(100)) == 7 for _ in range(4)):
        return {{{ending}}}
    return {{{otherwise}}}
"""
    metrics = balance.simulate(load(source, lineup="random"), 5).metrics
    assert metrics.keys() & {"seat_gap", "won_rate"} == {metric}


def test_a_view_may_have_any_name_and_any_number(folder):
    source = """
STRATEGIES = ["mine"]
def mine(options, view, rng): return view.items
def rules(settings, table):
    return {"winner": table.choose(1, [1, 2], items=2, mean=float("nan"), most=float("inf"))}
"""
    assert balance.simulate(load(source, lineup="mine"), 5).metrics["seat_win_rate.2"].value == 1
    learnt = balance.simulate(load(source, learner_training=1_000), 50)
    assert learnt.metrics["seat_win_rate.1"].value > 0.7


def test_side_games_are_played_for_a_target_and_measure_what_they_say(folder):
    targets = {"ban_cost.*": "..0.9", "strategy_gap": "..0.4", "learner_win_rate.modest": "0.5.."}
    metrics = balance.simulate(load(GEMS, targets, lineup="greedy"), 1_200).metrics
    assert is_near(metrics["ban_cost.gem"], 0.5, 1_200)
    assert (metrics["ban_cost.coin"].value, metrics["pick_rate.gem"].value) == (0, 1)
    assert metrics["holder_win_rate.high"].value == 1
    assert is_near(metrics["strategy_win_rate.greedy"], (1 + 0.75) / 2, 800)
    assert metrics["learner_win_rate.modest"].value > 0.8
    assert "skill_win_rate" not in metrics


def test_an_option_that_is_never_offered_is_named(folder):
    with pytest.raises(balance.InputError, match=r'Did you mean "pick_rate\.gem"'):
        balance.simulate(load(GEMS, {"pick_rate.gems": "0.1.."}, lineup="random"), 10)


def test_cores_change_nothing_and_a_replay_is_the_same_game(folder):
    experiment = load(GEMS, gem=0)
    one, two = (balance.simulate(experiment, 120, seed=5, jobs=jobs) for jobs in (1, 2))
    assert one.to_json() == two.to_json()
    winners = [balance.replay(experiment, at, seed=5).to_json()["winner"] for at in range(100, 106)]
    assert winners == one.games_table().winner[100:106].tolist()


def test_an_interval_includes_the_luck_of_training(folder):
    # Nothing is at stake, so each policy drifts to a taste of its own, and the mean taste is ½.
    source = """
GAMES = 2_000
SETTINGS = {"players": 1, "learner_training": 600}
def rules(settings, table):
    table.choose(1, ["left", "right"])
    return {"winner": 1 if table.chance(0.5) else None}
"""
    rates = [
        balance.simulate(load(source), seed=seed).metrics["pick_rate.left"] for seed in range(6)
    ]
    assert sum(each.low <= 0.5 <= each.high for each in rates) >= 5
    of_games_alone = 2 * 1.96 * math.sqrt(0.25 / 2_000)
    assert max(each.high - each.low for each in rates) > 1.5 * of_games_alone


def test_a_replay_shows_one_seat_only_what_it_saw(cli):
    load(GEMS)
    arguments = ["replay", "mine.py", "--set", "lineup=greedy,search:4"]
    whole, one_side = cli(*arguments).out, cli(*arguments, "--seat", 1).out
    assert whole.count("thinks") == 2  # and not what search imagined
    assert "Seat 2 secretly chooses" in whole
    assert "Seat 2 draws a card" in one_side
    assert "Seat 1 secretly chooses gem" in one_side
    assert "Seat 2 secretly" not in one_side
    assert "thinks" not in one_side
    assert cli(*arguments, "--seat", 3).code == cli("replay", "war", "--seat", 1).code == 2


def test_a_tournament_fills_the_table_with_random_players(folder):
    ranking = balance.tournament(load(GEMS), 400, players=["greedy"]).win_rates
    assert list(ranking) == ["greedy", "random"]
    assert is_near(ranking["greedy"], 0.75, 200)


def test_reading_and_exporting_run_nothing(cli):
    load("raise SystemExit('the file was run')\n" + GEMS)
    Path("mine.toml").write_text('game = "mine.py"\ntargets."ban_cost.*".max = 0.1')
    assert '"ban_cost.*" = { max = 0.1 }' in cli("export", "mine.toml").out


def test_a_file_with_play_keeps_to_it_whatever_else_it_has(folder):
    source = "STRATEGIES = 7\ndef rules(): ...\ndef play(settings, rng): ...\n"
    assert "lineup" not in load(source).game.dump(load(source).design)
    inside = "def rules(settings, table):\n    play = table.choose(1, [1])\n"
    assert "lineup" in load(inside).game.dump(load(inside).design)


@pytest.mark.parametrize(("items", "seats", "ways"), [("abc", 2, 6), ("ab", 3, 6), ("abcd", 3, 24)])
def test_every_seating_comes_up_equally_often(items, seats, ways):
    seen = Counter("".join(seating(items, seats, index)) for index in range(2 * ways))
    assert (len(seen), set(seen.values())) == (ways, {2})
    assert all(len(set(each)) > 1 for each in seen)


def test_progress_tells_each_step_of_a_search_as_it_begins(folder):
    steps = []
    experiment = load(GEMS, {"seat_gap": "..30%"}, learner_training=50)
    balance.tune(experiment, 1, out="run", jobs=1, progress=lambda *step: steps.append(step[:2]))
    for task in "Training the learner", "Screening trial 0", "Measuring the starting design":
        assert (task, 0) in steps


def test_one_player_and_one_lineup_are_told_once_and_in_the_singular(cli):
    source = "def rules(settings, table): return {'winner': table.choose(1, [1, None])}"
    load(source)
    options = "--set", "lineup=random", "--across", "players=1,2", "--games", 5
    told = cli("simulate", "mine.py", *options).out
    assert (told.count("random plays every seat"), "1 players" in told) == (1, False)


def test_a_learner_that_reads_the_log_has_it_though_earlier_games_had_no_choice(folder):
    Path("mine.py").write_text("""
SETTINGS = {"players": 1, "learner_training": 3_000}
def rules(settings, table):
    if table.roll(4, to=[]) > 1:
        return {"winner": 1}
    sign = table.show(["sun", "moon", "star"][table.roll(3, to=[]) - 1])
    return {"winner": 1 if table.choose(1, ["sun", "moon", "star"]) == sign else None}
""")
    experiment = balance.load("mine.py")
    setup = experiment.game.setup(experiment.design, Stream(0))

    def last_of(games):
        with played_batch(setup, games) as (played, _):
            return played[-1].choices

    alone = [last_of([index]) for index in range(1, 60)]
    assert any(alone)
    assert [last_of([index - 1, index]) for index in range(1, 60)] == alone
