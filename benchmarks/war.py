"""How fast War is beside plain Python, a C++ peer and an earlier release, and on two cores."""

import math
import re
import subprocess
import tempfile
import time
from pathlib import Path

import balance
from benchmarks import plain_war
from benchmarks.release import beside, unpacked
from benchmarks.timing import best_times, show

CLASSIC = {"war_size": 0, "pickup": "newest-first"}
SHUFFLED = {"pickup": "shuffled"}
GAMES, PLAIN_GAMES = 500_000, 5_000
PEER_ROUNDS, PEER_PATIENCE = 3, 120

GAMES_BESIDE, ROUNDS_BESIDE = 40_000, 12
COMPARED = ("mean_turns", "mean_wars", "mean_lead_changes", "comeback_rate", "seat_win_rate.1")
BESIDE_RELEASE = {  # the game, its settings, and the ratio wanted
    "Elemental, 3 players": ("elemental", {"players": 3}, "2×, aim 3×"),
    "Elemental, 4 players": ("elemental", {"players": 4}, "2×, aim 3×"),
    "Elemental, 6 players": ("elemental", {"players": 6}, "2×, aim 3×"),
    "Elemental, 4 players, shuffled": ("elemental", {"players": 4, **SHUFFLED}, "no slower"),
    "War, 4 players": ("war", {"players": 4}, "no slower"),
    "Elemental": ("elemental", {}, "no slower"),
    "Elemental, shuffled": ("elemental", SHUFFLED, "no slower"),
    "War": ("war", {}, "no slower"),
    "War, size 0, newest-first": ("war", CLASSIC, "no slower"),
}


def run(peer: Path | None) -> None:
    classic = balance.load("war", settings=CLASSIC)
    elemental = balance.load("elemental", settings=SHUFFLED)
    ours = _against_plain("War, size 0, newest-first", classic, "at least 60")
    if peer:
        theirs = max(_peer_games_a_second(peer.resolve()) for _ in range(PEER_ROUNDS))
        detail = f"{theirs:,.0f} games/s"
        show("  ÷ bataille_cpp", f"{ours / theirs:.1f}×", "at least 2", detail)
    _against_plain("Elemental, shuffled", elemental, "at least 70")
    one, two = best_times(
        lambda: balance.simulate(elemental, 4 * GAMES, jobs=1),
        lambda: balance.simulate(elemental, 4 * GAMES, jobs=2),
        rounds=3,
    )
    show("Two cores ÷ one", f"{one / two:.2f}×", "at least 1.8")


def run_beside_release() -> None:
    """Both must also give the same figures."""
    work = f"figures(balance.simulate(design, {GAMES_BESIDE}, jobs=1).metrics)"
    with unpacked() as release:
        for name, (game, settings, wanted) in BESIDE_RELEASE.items():
            setup = f"""
design = balance.load({game!r}, settings={settings!r})
figures = lambda metrics: [metrics[name].value for name in {COMPARED}]
"""
            times = beside(release, work, setup, ROUNDS_BESIDE)
            then, now = GAMES_BESIDE / times.release.cpu, GAMES_BESIDE / times.today.cpu
            detail = f"{now:,.0f} games/s against {then:,.0f}"
            show(f"{name} ÷ the release", f"{now / then:.2f}×", wanted, detail)


def _against_plain(name: str, experiment: balance.Experiment, wanted: str) -> float:
    """Our games a second."""
    turns = balance.simulate(experiment, GAMES, jobs=1).metrics["mean_turns"].value
    # The spread of lengths is below their mean, so this is over four standard errors.
    tolerance = 4 / math.sqrt(PLAIN_GAMES)
    if not math.isclose(
        plain_war.mean_turns(experiment.design, PLAIN_GAMES), turns, rel_tol=tolerance
    ):
        raise RuntimeError("the yardstick is playing a different game")
    kernel, plain = best_times(
        lambda: balance.simulate(experiment, GAMES, jobs=1),
        lambda: plain_war.mean_turns(experiment.design, PLAIN_GAMES),
    )
    ours, theirs = GAMES / kernel, PLAIN_GAMES / plain
    detail = f"{ours:,.0f} games/s, {1e9 / ours / turns:.1f} ns a turn"
    show(f"{name} ÷ plain Python", f"{ours / theirs:.0f}×", wanted, detail)
    return ours


def _peer_games_a_second(explore: Path) -> float:
    """The peer plays for ever, and writes its count to a file after the first 2²⁰ games."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(explore), "random", "natural", "4", "13", "1"]
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as peer:
            try:
                while peer.poll() is None and time.perf_counter() < started + PEER_PATIENCE:
                    time.sleep(0.01)
                    written = "".join(file.read_text() for file in Path(folder).iterdir())
                    if played := re.search(r"after (\d+)/", written):
                        return int(played[1]) / (time.perf_counter() - started)
            finally:
                peer.kill()
    raise RuntimeError(f"{explore} did not report any games")
