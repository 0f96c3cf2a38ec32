from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import balance
from balance.games.war.game import WarGame


def texts(path):
    return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]


def test_a_runs_picture_has_titles_legends_and_names_and_plays_no_games(
    cli, stored, awkward_names, monkeypatch
):
    for method in ("play", "rows", "views"):
        monkeypatch.delattr(WarGame, method)
    assert cli("report", "--plot", "run.svg").code == 0
    titles = ["Cards held over time: After", "Wars against battles", "Length by war size"]
    titles += ["What beats what", "Win rate by copies dealt: Before", "How long a game lasts"]
    assert {*titles, "Before", "After", *awkward_names} <= set(texts("run.svg"))


def test_a_png_says_which_letters_it_lacks(cli, ring):
    result = cli("simulate", ring, "--games", 50, "--plot", "a.PNG", "--chart", "beats")
    assert Path("a.PNG").read_bytes().startswith(b"\x89PNG")
    assert "lacks 火" in result.err


def test_the_fitted_line_is_the_least_squares_line_of_all_games(folder):
    result = balance.simulate("war", 2_000)
    balance.plot(result, "wars.svg", charts=["wars_by_battles"])
    battles, wars = result.games_table()[["battles", "wars"]].to_numpy(float).T
    slope, r = np.polyfit(battles, wars, 1)[0], np.corrcoef(battles, wars)[0, 1]
    assert f"Fitted line: slope {slope:.3g}, R² {r * r:.3g}" in texts("wars.svg")
    assert "How long a game lasts" not in texts("wars.svg")


def test_the_largest_deck(folder):
    counts = {f"rank {rank}": 7 + (rank < 104) for rank in range(128)}
    deck = balance.load("war", settings={"counts": counts, "max_turns": 500})
    balance.plot(balance.simulate(deck, 20), "large.svg")
    assert "rank 127" in texts("large.svg")
    assert Path("large.svg").stat().st_size < 1_000_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot", "kept.svg"], "already exists"),
        (["--plot", "kept.svg", "--force", "--chart", "lenght"], 'Did you mean "length"'),
        (["--chart", "length"], "--chart needs --plot"),
    ],
)
def test_bad_input_loses_nothing(cli, options, message):
    Path("kept.svg").write_text("mine")
    result = cli("simulate", "war", "--games", 10, *options)
    assert (result.code, Path("kept.svg").read_text()) == (2, "mine")
    assert message in result.err
