"""A ban breaks no correct strategy, and an error's `replay` command shows that error."""

import shlex

import pytest

import balance

HEAD = """import random
SETTINGS = {"learner_training": 50}
STRATEGIES = ["sure", "other"]
GAMES = 100
STOCK = list(range(400))
def sure(options, view, rng): return options[options.index("pass")]
"""
RULES = """
def rules(settings, table):
    move = table.choose(1, ["a, b/c", "pass", "buy"], lineup=settings.lineup)
    {line}
    return {{"winner": table.roll(2)}}
"""


def source(other="return 'pass'", line="pass"):
    return f"{HEAD}def other(options, view, rng): {other}\n{RULES.format(line=line)}"


@pytest.mark.parametrize("strategy", ["sure", "other"])
def test_a_strategy_may_count_on_an_option_that_a_ban_takes_away(own, strategy):
    result = balance.simulate(own(source(), ["ban_cost.pass=..50%"], lineup=strategy), 40)
    assert result.verdicts["ban_cost.pass"] == "met"


@pytest.mark.parametrize(
    ("game", "options", "error"),
    [
        (
            source(
                "return options[0]", "assert move == 'a, b/c' or 'other' not in settings.lineup"
            ),
            ["--set", "lineup=other", "--target", "ban_cost.*=..5%"],
            "AssertionError",
        ),
        (source("return 'never'"), [], 'returned "never"'),
        (source("return random.choice(options)"), [], "takes chance from the random module"),
        (
            source("return random.choice(options)"),
            ["--set", "lineup=other,search:2"],
            "takes chance from the random module",
        ),
    ],
    ids=["in a ban", "in the challenge", "a challenger's chance", "beside search"],
)
def test_the_command_shows_the_error_again(own, cli, game, options, error):
    own(game)
    told = " ".join(cli("simulate", "mine.py", "--games", 10, *options).err.split())
    assert error in told
    command = told.partition("to see it again: balance ")[2].removesuffix(")")
    assert error in " ".join(cli(*shlex.split(command)).err.split())


@pytest.mark.parametrize("function", ["rules(settings, table)", "play(settings, rng)"])
def test_an_error_that_needs_earlier_games_gets_its_cause_and_no_command(own, function):
    game = f"""STOCK = [0] * 50
def {function}:
    return {{"winner": 1, "turns": STOCK.pop()}}
"""
    with pytest.raises(balance.RunError, match=r"line 3.*only after earlier games") as caught:
        balance.simulate(own(game), 100, jobs=1)
    assert "balance replay" not in str(caught.value)


def test_a_game_with_no_choices_is_replayed_up_to_its_own_error(own, cli):
    own("def rules(settings, table): return {'winner': 1 // (table.roll(1) - 1)}")
    told = " ".join(cli("replay", "mine.py").err.split())
    assert ("The last steps: A d1 shows 1" in told, "learner" in told) == (True, False)
