"""How fast War is beside plain Python and a C++ peer, with more players, and on two cores."""

import math
import re
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import balance
from benchmarks import plain_war
from benchmarks.timing import best_times, show

CLASSIC = {"war_size": 0, "pickup": "newest-first"}
SHUFFLED = {"pickup": "shuffled"}
GAMES, PLAIN_GAMES = 500_000, 5_000
PEER_ROUNDS, PEER_PATIENCE = 3, 120
CROWDS, CROWD_GAMES = (2, 3, 4, 6), 40_000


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


def run_crowds() -> None:
    tables = [balance.load("elemental", settings={"players": players}) for players in CROWDS]
    jobs = [partial(balance.simulate, table, CROWD_GAMES, jobs=1) for table in tables]
    turns = [job().metrics["mean_turns"].value for job in jobs]
    times = best_times(*jobs, clock=time.process_time)
    for players, each, seconds in list(zip(CROWDS, turns, times, strict=True))[1:]:
        ratio, detail = (seconds / each) / (times[0] / turns[0]), f"{CROWD_GAMES / seconds:,.0f}"
        show(f"A turn for {players} players ÷ for two", f"{ratio:.1f}×", "", f"{detail} games/s")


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
