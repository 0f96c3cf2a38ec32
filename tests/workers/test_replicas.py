"""A run keeps and checks a file whichever library opens it."""

import shutil
from pathlib import Path

import pytest

import balance
from balance.simulation.batches import Simulator
from balance.simulation.finding_files import files_opened_by
from balance.stats.streams import Stream
from balance.workers import replicas

pytestmark = pytest.mark.usefixtures("no_charts")

GAME = """
import os, subprocess
from pathlib import Path
from lxml import etree

TITLE = "diary.xml"
SETTINGS = {{"deck": {{"default": 1, "min": 1, "max": 2}}}}
TARGETS = {{"seat_gap": {{"max": 0.3}}}}
GAMES = 100

def number(path):
    return int(etree.parse(str(path)).getroot().text)

def or_else(path):
    try:
        return number(path)
    except OSError:
        return 1

{top}

def play(settings, rng):
    return {{"winner": rng.choice([1, 2]), "turns": {turns}}}
"""
AT_THE_TOP = {"top": "N = number(Path(__file__).parent / 'n.xml')", "turns": "N"}


def write_game(top="", turns="N"):
    for name in "n.xml", "diary.xml", "decks/1.xml", "decks/2.xml", "decks/3.xml", "../far.xml":
        Path("game/decks").mkdir(parents=True, exist_ok=True)
        Path("game", name).write_text("<n>7</n>")
    Path("game/mine.py").write_text(GAME.format(top=top, turns=turns))


def edit(name):
    Path(name).write_text("<n>8</n>")


def turns(source):
    return balance.simulate(source, 2).metrics["mean_turns"].value


def found(between=lambda: None):
    """The files that games of both designs are found to read."""
    experiment = balance.load("game/mine.py")
    with files_opened_by(experiment.game, experiment.design, None) as opened_files:
        for deck in 1, 2:
            design = experiment.design.changed({"deck": deck})
            Simulator(experiment.game, 1).tally(design, Stream(0), range(3))
            between()
    return {name for files in opened_files.opened.values() for name in files}


def test_a_run_keeps_and_checks_what_a_compiled_library_read(cli):
    write_game(**AT_THE_TOP)
    balance.tune("game/mine.py", 1, out="run", jobs=1)
    assert {each.name for each in Path("run/mine-files").iterdir()} == {"mine.py", "n.xml"}
    resume = "tune", "game/mine.py", "--out", "run", "--resume", "--trials", 1, "--jobs", 1
    edit("game/diary.xml")
    assert cli(*resume).code != 2
    edit("game/n.xml")
    assert "cannot resume, because n.xml has changed" in cli(*resume).err
    shutil.rmtree("game")
    assert turns(shutil.move("run", "moved")) == 7


@pytest.mark.parametrize(
    ("top", "reading", "files"),
    [
        ("", "number(f'decks/{settings.deck}.xml')", {"decks/1.xml", "decks/2.xml"}),
        ("", "or_else('decks/2.xml') if settings.deck == 2 else 1", {"decks/2.xml"}),
        ("N = sum(map(number, Path().glob('decks/[13]*')))", "N", {"decks/1.xml", "decks/3.xml"}),
        ("N = len(subprocess.getoutput('sort n.xml'))", "N", {"n.xml"}),
        ("N = os.urandom(1)[0] + number('n.xml')", "N", {"n.xml"}),
    ],
)
def test_only_the_files_that_games_need_are_found(folder, top, reading, files):
    write_game(top, reading)
    assert found() == files


@pytest.mark.parametrize("reading", ["number", "or_else"])
def test_an_edit_between_batches_stops_the_games(folder, reading):
    write_game(turns=f"{reading}('n.xml')")
    with pytest.raises(balance.RunError, match=r"n\.xml changed while games were being played"):
        found(lambda: edit("game/n.xml"))


def test_an_edit_before_a_file_first_matters_stops_the_games(folder):
    write_game("N = or_else('n.xml')", "N if settings.deck == 2 else 1")
    with pytest.raises(balance.RunError, match=r"n\.xml changed while games were being played"):
        found(lambda: edit("game/n.xml"))


def test_an_edit_that_breaks_the_game_is_not_blamed_on_a_design(folder):
    write_game(turns="number('n.xml')")
    with pytest.raises(balance.RunError, match=r"n\.xml changed while games were being played"):
        found(lambda: Path("game/n.xml").write_text("<n>"))


def test_an_edit_reaches_the_next_simulation(folder):
    write_game(**AT_THE_TOP)
    assert turns("game/mine.py") == turns("game/mine.py") == 7
    edit("game/n.xml")
    assert turns("game/mine.py") == 8


def test_a_file_that_cannot_be_found_refuses_the_run_and_the_remedy_works(cli):
    write_game("N = number('../far.xml')")
    refused = cli("tune", "game/mine.py", "--out", "run")
    assert (refused.code, Path("run").exists()) == (2, False)
    assert "open it once at the top of the game" in " ".join(refused.err.split())
    write_game("open('../far.xml').close(); N = number('../far.xml')")
    assert found() == set()


@pytest.mark.parametrize(
    ("top", "name", "source"),
    [
        ("N = len(open('../far.xml').read())", "far.xml", "game/mine.py"),
        ("N = number(Path('{}') / 'far.xml')", "far.xml", "game/mine.py"),
        ("N = number('{}/game/n.xml')", "game/n.xml", "run"),
    ],
)
def test_a_file_that_the_copy_does_not_hold_is_checked(cli, top, name, source):
    write_game(top.format(Path.cwd().as_posix()))
    balance.tune("game/mine.py", 1, out="run", jobs=1)
    edit(name)
    refused = cli("tune", source, "--out", "run", "--resume", "--jobs", 1)
    assert refused.code == 2
    assert f"{name} has changed. Undo" in " ".join(refused.err.split())


def test_a_file_that_is_only_asked_after_is_found(folder):
    write_game(turns="1 + (settings.deck == 2 and os.path.exists('n.xml'))")
    game = Path("game/mine.py")
    slow = "import time; time.sleep(0.11)"  # which uses up the spot checks
    game.write_text(
        game.read_text().replace("from lxml import etree", slow).replace(", subprocess", "")
    )
    assert found() == {"n.xml"}


def test_the_fewest_files_are_found_among_many():
    needed = {3, 4, 77}
    assert replicas._fewest(list(range(100)), [], needed.issubset) == sorted(needed)
