"""The files beside a game belong to it."""

import json
import shutil
import time
from pathlib import Path

import pytest

import balance
from balance.runs.folder import start_run
from balance.search.outcome import SearchOptions
from balance.workers import opened_files

pytestmark = pytest.mark.usefixtures("no_charts")

GAME = """
import glob
from pathlib import Path

from parts.odds import odds

HERE = Path(__file__).parent
SETTINGS = {"deck": {"default": 1, "min": 1, "max": 2}}
TARGETS = {"seat_gap": {"max": 0.2}}
GAMES = 200
EXTRA = sum(int(open(name).read()) for name in glob.glob("*.csv"))

def play(settings, rng):
    with open(HERE / "log.txt", "a") as log:
        log.write(".")
    tenths = int((HERE / "decks" / f"{settings.deck}.txt").read_text())
    return {"winner": 1 if rng.random() < odds(tenths) else 2, "turns": EXTRA}
"""
FILES = {
    "mine.py": GAME,
    "parts/odds.py": "def odds(tenths):\n    return tenths / 10\n",
    "base.csv": "7",
    "decks/1.txt": "10",
    "decks/2.txt": "5",
    "diary.txt": "never opened",
}


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def listing(folder):
    return {at.relative_to(folder).as_posix() for at in Path(folder).rglob("*") if at.is_file()}


def turns(source):
    return balance.simulate(source, 2).metrics["mean_turns"].value


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    write(folder / "game", FILES)
    balance.tune(folder / "game/mine.py", 2, out=folder / "run", jobs=1)
    return folder


@pytest.fixture
def copied(tuned, folder):
    shutil.copytree(tuned, folder, dirs_exist_ok=True)


def test_a_run_keeps_what_the_game_read_and_nothing_else(tuned):
    assert listing(tuned / "run/mine-files") == FILES.keys() - {"diary.txt"}
    assert listing(tuned / "game") == {*FILES, "log.txt"}


def test_a_moved_run_needs_no_original(cli, copied):
    shutil.rmtree("game")
    shutil.move("run", "moved")
    write(".", {"base.csv": "1000", "parts/odds.py": "odds = None"})  # these are not its own
    assert cli("report", "moved").code == 0
    assert cli("export", "moved", "--out", "best.toml").code == 0
    assert turns("moved") == turns("best.toml") == 7
    resumed = cli("tune", "moved", "--out", "moved", "--resume", "--trials", 3, "--json")
    assert (resumed.json["met"], resumed.json["best"]["design"]["deck"]) == (True, 2)


@pytest.mark.parametrize(
    ("name", "text", "difference"),
    [
        ("game/base.csv", "8", "base.csv has changed"),
        ("game/decks/2.txt", "6", "decks/2.txt has changed"),  # which only a trial opened
        ("game/parts/odds.py", "def odds(tenths):\n    return tenths / 20\n", "odds.py has chan"),
        ("game/expansion.csv", "1", "expansion.csv is new"),
        ("game/base.csv", None, "base.csv is missing"),
        ("run/mine-files/base.csv", "8", "in the run's folder, mine-files/base.csv has changed"),
    ],
)
def test_a_changed_file_stops_a_resume(cli, copied, name, text, difference):
    before = Path("run/study.journal").read_bytes()
    Path(name).write_text(text) if text else Path(name).unlink()
    refused = cli("tune", "game/mine.py", "--out", "run", "--resume", "--trials", 3)
    assert refused.code == 2
    assert difference in refused.err
    assert Path("run/study.journal").read_bytes() == before


def test_other_files_may_change(cli, copied):
    write("game", {"diary.txt": "more", "log.txt": ""})
    assert cli("tune", "game/mine.py", "--out", "run", "--resume", "--trials", 2).code == 0


def test_an_edit_during_a_search_stops_it(folder):
    write("game", FILES)
    with pytest.raises(balance.RunError, match=r"1\.txt changed while games were being played"):
        balance.tune("game/mine.py", 2, on_start=lambda _: write("game", {"decks/1.txt": "9"}))


def test_a_replaced_run_leaves_none_of_its_files(copied):
    Path("game/base.csv").rename("game/other.csv")
    balance.tune("game/mine.py", 2, out="run", force=True, jobs=1)
    assert turns("run") == 7


def test_an_edit_reaches_the_next_simulation(folder):
    write("old", FILES)
    write("new", FILES | {"base.csv": "8"})
    assert (turns("old/mine.py"), turns("new/mine.py")) == (7, 8)
    assert list(balance.compare("old/mine.py", "new/mine.py", 2).changes) == ["mine.py"]
    write("old", {"base.csv": "9"})
    assert turns("old/mine.py") == 9
    write("old", {"parts/odds.py": "def odds(tenths):\n    return tenths / 0\n"})
    with pytest.raises(balance.RunError, match=r"old.parts.odds\.py, line 2, in odds: Zero"):
        turns("old/mine.py")


@pytest.mark.parametrize("title", ["", "TITLE = 'notes'"])
def test_a_game_runs_in_its_own_folder_whatever_its_texts(folder, title):
    play = "def play(settings, rng):\n    return {'winner': 1, 'turns': len(os.listdir())}"
    write(".", {"games/mine.py": f"import os\n{title}\n{play}", "notes": "", "other": ""})
    assert turns("games/mine.py") == 1


def test_a_path_never_starts_from_the_working_folder(folder):
    play = "def play(settings, rng):\n    open('n.txt')"
    write(".", {"games/mine.py": play, "n.txt": "4"})
    with pytest.raises(balance.RunError, match="starts from this Python file's own folder"):
        turns("games/mine.py")


def test_a_file_that_appears_during_a_search_stops_it(folder):
    game = GAME.replace('"turns": EXTRA', '"turns": len([open(n) for n in glob.glob("*.csv")])')
    write("game", FILES | {"mine.py": game})

    def add_a_file(_):
        time.sleep(0.02)
        write("game", {"more.csv": "1"})

    with pytest.raises(balance.RunError, match=r"more\.csv changed while games"):
        balance.tune("game/mine.py", 2, on_start=add_a_file, jobs=1)


@pytest.mark.parametrize(
    "command",
    [
        "simulate run --games 2",
        "replay run",
        "sweep run deck=1,2 --games 2",
        "compare run game/mine.py --games 2",
        "revise run --trials 1",
        "tune run --out run --resume --trials 2",
    ],
)
def test_a_command_says_once_that_it_plays_a_copy_and_that_the_original_changed(
    cli, copied, command
):
    write("game", {"base.csv": "8"})
    said = " ".join(cli(*command.split(), *["--jobs", 1] * ("replay" not in command)).err.split())
    assert said.count("Using the copy") == 1
    assert f"but {Path('game/base.csv')} has changed since" in said
    assert "To play the original: balance simulate game/mine.py" in said


def test_the_original_is_found_from_a_moved_run_and_from_a_revision(cli, folder):
    write("game", FILES)
    balance.tune("game/mine.py", 1, out="run", jobs=1)
    Path("far").mkdir()
    shutil.move("run", "far/away")
    assert cli("simulate", "game/mine.py", "--games", 2).err == ""
    said = cli("simulate", "far/away", "--games", 2).err
    assert said == f"Using the copy of mine.py kept in {Path('far/away')}.\n"
    balance.revise("far/away", trials=1, out="again", jobs=1)
    write("game", {"mine.py": GAME + "# edited"})
    assert f"{Path('game/mine.py')} has changed" in cli("replay", "again").err


def test_two_pit_players_each_have_their_own_module(folder):
    player = (
        "from balance import Player\n"
        "class Mine(Player):\n"
        "    confirm = lambda *_: None\n"
        "    def act(self, seat):\n"
        "        import style\n"
        "        assert style.NAME == open('name.txt').read() == {!r}\n"
    )
    for name in "ab":
        files = {"p.py": player.format(name), "style.py": f"NAME = {name!r}", "name.txt": name}
        write(name, files)
    lineup = {"lineup": ["a/p.py:Mine", "b/p.py:Mine", "basic"], "max_cycles": 20}
    assert balance.simulate(balance.load("pit", settings=lineup), 1).games == 1


def test_the_original_of_a_pit_player_is_named_with_its_lineup(cli):
    shutil.copy(Path(__file__).parents[2] / "experiments/basic_player.py", "p.py")
    pit = balance.load("pit", settings={"lineup": ["p.py:Basic", "basic", "basic"]})
    with start_run(
        Path("run"), pit, SearchOptions(), opened_files.OpenedFiles(), force=False, resume=False
    ):
        Path("p.py").write_text("")
    said = cli("simulate", "run/experiment.toml", "--games", 1).err
    assert "but p.py has changed since" in said
    assert "p.py:Basic" in said.partition("balance simulate run")[2].replace("run/p.py", "")


def test_a_run_from_before_files_were_kept_resumes_and_says_so(cli, copied):
    shutil.move("run/mine-files/mine.py", "run")
    shutil.rmtree("run/mine-files")
    for path in Path("run/run.json"), Path("run/experiment.toml"):
        path.write_text(path.read_text().replace("mine-files/", ""))
    manifest = json.loads(Path("run/run.json").read_text())
    del manifest["files"]
    Path("run/run.json").write_text(json.dumps(manifest))
    resumed = cli("tune", "game/mine.py", "--out", "run", "--resume", "--trials", 2)
    assert resumed.code == 0
    assert "base.csv" in resumed.err
    assert "would go unnoticed" in resumed.err


def test_too_much_is_refused_before_a_run_is_made(cli, monkeypatch):
    write("game", FILES)
    monkeypatch.setattr(opened_files, "MOST_BYTES", 20)
    refused = cli("tune", "game/mine.py")
    assert refused.code == 2
    assert "too large" in refused.err
    assert not Path("results").exists()
