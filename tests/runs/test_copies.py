"""The files beside a game belong to it."""

import json
import shutil
from pathlib import Path

import pytest

import balance
from balance.workers import belongings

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


@pytest.mark.parametrize(
    "reading",
    ["open('data/n.txt').read()", "open('da' + 'ta/n.txt').read()", "np.loadtxt('data/n.txt')"],
)
def test_a_path_from_the_working_folder_still_works(folder, reading):
    play = f"def play(settings, rng):\n    return {{'winner': 1, 'turns': int({reading})}}"
    write(".", {"games/mine.py": f"import numpy as np\n{play}", "data/n.txt": "4"})
    assert turns("games/mine.py") == 4


def test_a_game_with_no_files_stays_in_the_working_folder(folder):
    play = "def play(settings, rng):\n    return {'winner': 1, 'turns': len(os.getcwd())}"
    write("games", {"mine.py": f"import os\n{play}"})
    assert turns("games/mine.py") == len(str(Path.cwd()))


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
    monkeypatch.setattr(belongings, "MOST_BYTES", 20)
    refused = cli("tune", "game/mine.py")
    assert refused.code == 2
    assert "too large" in refused.err
    assert not Path("results").exists()
