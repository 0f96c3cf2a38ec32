import shutil
from pathlib import Path

import pytest

import balance


@pytest.fixture
def sample(folder):
    """Loads one of `games/`, from a copy in the working folder."""
    shutil.copytree(Path(__file__).with_name("games"), folder, dirs_exist_ok=True)
    return lambda name, targets=(), **settings: balance.load(
        f"{name}.py", settings=settings, targets=targets
    )


@pytest.fixture
def own(folder):
    """Loads a game from its source."""

    def load(source, targets=(), **settings):
        Path("mine.py").write_text(source)
        return balance.load("mine.py", settings=settings, targets=targets)

    return load


@pytest.fixture(autouse=True)
def no_search_player_in_audits(monkeypatch):
    monkeypatch.setattr("balance.auditing.stages.CALLS_FOR_SEARCH", 0)
