import subprocess
import sys
from pathlib import Path

import pytest

import balance
from balance.games.registry import GAMES


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "balance", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_help_loads_nothing_heavy():
    loaded = modules_loaded_by("--help")
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "pydantic"}


def test_simulate_loads_nothing_that_only_a_search_needs():
    loaded = modules_loaded_by("simulate", "war", "--games", "10")
    assert "numba" in loaded
    assert not loaded & {"pandas", "optuna", "matplotlib", "scipy.stats"}


@pytest.mark.parametrize(
    "command",
    ["tune", "simulate", "sweep", "compare", "replay", "report", "export", "init", "runs"],
)
def test_every_command_has_help(cli, command):
    result = cli(command, "--help")
    assert result.code == 0
    assert f"Usage: balance {command}" in result.out


def test_version(cli):
    assert cli("--version").out == f"balance {balance.__version__}\n"


def test_an_unknown_option_is_bad_input(cli):
    result = cli("simulate", "war", "--game", 5)
    assert (result.code, result.out) == (2, "")
    assert "--games" in result.err


@pytest.mark.parametrize("game", GAMES)
def test_init_writes_the_preset_to_a_file_or_to_standard_output(cli, game):
    assert cli("init", game, "--out", "mine.toml").out == ""
    assert cli("init", game).out == Path("mine.toml").read_text("utf-8")
    assert balance.load("mine.toml") == balance.load(game)
