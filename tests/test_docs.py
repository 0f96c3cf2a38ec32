"""The manual is true: its links resolve, its lists are complete and its examples run."""

import dataclasses
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pypdfium2
import pytest
from typer.main import get_command

import balance
from balance.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COMMANDS = get_command(app).commands
FLAG = r"--[a-z][a-z-]*"
FEW_GAMES = "6"
LITTLE_TRAINING = ["--set", "learner_training=100"]


def text_of(page):
    return PAGES[page].read_text("utf-8")


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.S)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.S)


def quoted_names(page):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose(PAGES[page])))))


def flags_of(command):
    return {flag for each in COMMANDS[command].params for flag in each.opts if flag[:2] == "--"}


def commands(page):
    """Each `balance` command's arguments, with the lines of any `text` block after it."""
    pattern = r"```sh\n(.*?)```\s*(?:```text\n(.*?)```)?"
    for block, shown in re.findall(pattern, text_of(page), re.S):
        lines = block.replace("\\\n", " ").splitlines()
        found = [words for line in lines if (words := shlex.split(line, comments=True))]
        for words in found:
            program, *arguments = words[1:] if words[0] == "./run" else words
            if program == "balance":
                yield arguments, shown.splitlines() if words is found[-1] else []


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    path = PAGES[page]
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(path)):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert anchor in anchors, link


def test_the_readme_lists_every_page():
    assert {"README", *re.findall(r"\(docs/([\w-]+)\.md\)", text_of("README"))} == set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_line_parses(page):
    for (command, *arguments), _ in commands(page):
        COMMANDS[command].make_context(command, arguments)
    for command, rest in re.findall(r"`balance\s+([a-z]+)([^`]*)`", prose(PAGES[page])):
        assert set(re.findall(FLAG, rest)) <= flags_of(command), (command, rest)


def test_the_table_of_options_has_each_once_with_its_commands():
    listed = []
    for flags, takers in re.findall(r"^\| (`--.*?) \| (.*?) \|", text_of("commands"), re.M):
        named = set(re.findall(r"`(\w+)`", takers))
        assert named, flags
        named = set(COMMANDS) - named if takers.startswith("All but") else named
        listed += [(command, flag) for command in named for flag in re.findall(FLAG, flags)]
    assert sorted(listed) == sorted((each, flag) for each in COMMANDS for flag in flags_of(each))


@pytest.mark.parametrize("name", balance.__all__)
def test_every_public_name_is_documented_with_its_arguments_or_attributes(name):
    thing = getattr(balance, name)
    if inspect.isfunction(thing):
        listed = re.search(rf"^\| `{name}\((.*?)\)`", text_of("python"), re.M)[1]
        assert re.findall(r"\w+", listed) == list(inspect.signature(thing).parameters)
        return
    assert name in quoted_names("python")
    if inspect.isclass(thing) and thing is not balance.Experiment:  # which is opaque
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        members = [*vars(thing), *(each.name for each in fields)]
        documented = quoted_names("pit-player" if name in ("Player", "Seat") else "python")
        assert {each for each in members if not each.startswith("_")} <= documented


def has_learner(source):
    if not Path(source).is_file():
        return False
    experiment = balance.load(source)
    return "learner_training" in experiment.game.dump(experiment.design)


@pytest.fixture
def follow(cli, folder):
    """Runs a page's commands in order, beside a copy of experiments/."""
    shutil.copytree(ROOT / "experiments", folder / "experiments")

    def run(page, *, shrink=True, leaving_out=()):
        steps = [step for step in commands(page) if not set(leaving_out) & set(step[0])]
        assert steps
        for arguments, shown in steps:
            flags = flags_of(arguments[0]) if shrink and not shown else ()
            fewer = ["--games", FEW_GAMES] * ("--games" in flags)
            fewer += LITTLE_TRAINING * ("--set" in flags and has_learner(arguments[1]))
            result = cli(*arguments, *fewer, *["--force"] * ("--force" in flags))
            assert result.code == 0, (arguments, result.err)
            printed = " ".join((result.out + result.err).split())
            for line in shown:
                assert " ".join(line.split()) in printed, arguments

    return run


def test_the_tutorial_prints_what_it_shows_and_its_run_serves_later_pages(follow, folder):
    follow("tutorial", shrink=False)
    assert len(pypdfium2.PdfDocument(folder / "deck.pdf")) > 1
    for later in ("second", "family"):  # so that the latest run is the one with a menu
        shutil.rmtree(folder / "results" / later)
    # Those fonts may not be installed, and this game has no sheets.
    follow("exports", leaving_out=["--font", "tuned.xlsx", "cards.xlsx", "--sheet"])
    follow("commands")


def test_the_pit_pages_run_with_the_player_that_they_show(follow, folder):
    (folder / "mine.py").write_text(blocks("pit-player", "python")[0], "utf-8")
    follow("pit-player")
    follow("tournaments", leaving_out=["--realtime"])
    follow("pit", leaving_out=["tune", "export"])


def test_the_rules_tutorial_runs_with_the_game_that_it_shows(follow, folder):
    (folder / "thirteen.py").write_text(blocks("rules-tutorial", "python")[0], "utf-8")
    follow("rules-tutorial", leaving_out=["tune", "report"])  # which need a trained learner


def test_the_manuals_pig_and_its_strategy_play_together(folder):
    source = blocks("your-own-game", "python")[0] + blocks("players", "python")[0]
    (folder / "pig.py").write_text(source, "utf-8")
    pig = balance.load("pig.py", settings={"lineup": "hold_at_20,random"})
    assert balance.simulate(pig, 100).metrics["seat_win_rate.1"].low > 0.5


@pytest.mark.parametrize("page", ["your-own-game", "players", "published", "playtests"])
def test_the_commands_run(follow, page):
    follow(page)


def test_the_page_on_sheets_runs_with_the_declaration_that_it_shows(follow, folder):
    sheet = "Name,Cost,Attack\nSword,3,4\nAxe,4,5\nBow,2,3\n"
    (folder / "cards.csv").write_text(sheet)
    follow("card-sheets", leaving_out=["tune", "audit", "export"])  # which need a trained learner
    (declaration,) = blocks("card-sheets", "python")
    (folder / "own.py").write_text(f"{declaration}\ndef rules(settings, table): ...")
    assert len(balance.load("own.py").space.knobs) == 6


def test_the_python_example_runs(folder):
    (example,) = blocks("python", "python")
    names = {}
    exec(example.replace("trials=20", "trials=1, timeout=1e-9"), names)
    assert names["result"].games == 10_000
    assert (names["run"].path / "report.html").exists()
    assert (folder / "sizes.svg").exists()


@pytest.mark.parametrize(
    ("page", "head"), [("experiment-file", ""), ("across", ""), ("pit", 'game = "pit"\n')]
)
def test_the_experiment_files_load(folder, page, head):
    (example,) = blocks(page, "toml")
    (folder / "mine.toml").write_text(head + example, "utf-8")
    assert balance.load("mine.toml").space.knobs


@pytest.mark.parametrize("name", ["tutorial-chart.csv", "tutorial-deck.csv"])
def test_the_tutorial_shows_its_spreadsheets_as_they_are(name):
    assert (ROOT / "experiments" / name).read_text("utf-8") in blocks("tutorial", "csv")
