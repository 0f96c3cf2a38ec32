"""Prints each ratio beside its target. Run it on an otherwise idle machine."""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks import (
    challenge,
    constructed,
    coverage,
    formulas,
    learner,
    pig,
    pit,
    playouts,
    ppo_peer,
    realtime,
    search,
    startup,
    table,
    war,
)
from benchmarks.suite import runner


def main() -> None:
    parts = {
        "war": lambda: war.run(options.peer),
        "war-crowds": war.run_crowds,
        "realtime": realtime.run,
        "pit": pit.run,
        "pit-python": pit.run_python_players,
        "table": table.run,
        "pig": pig.run,
        "learner": lambda: learner.run(options.game),
        "ppo": lambda: ppo_peer.run(options.python_peers),
        "constructed": constructed.run,
        "combos": constructed.run_combos,
        "challenge": challenge.run,
        "coverage": coverage.run,
        "playouts": lambda: playouts.run(options.python_peers),
        "startup": startup.run,
        "scaling": startup.run_scaling,
        "tuning": search.run_speed,
        "formulas": formulas.run,
        "first-run": search.run_first,
        "worked-games": search.run_worked_games,
        "across": search.run_across,
        "tradeoff": search.run_tradeoff,
        "samplers": search.run_samplers,
        "quality": search.run_quality,
        "suite": lambda: runner.run(options),
    }
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--peer", type=Path, help="the `explore` program of bataille_cpp")
    parser.add_argument(
        "--python-peers",
        type=Path,
        action="append",
        default=[],
        help="a folder with shako, open_spiel or sb3-contrib in it; it may be given again",
    )
    parser.add_argument("--game", action="append", default=[], help="for `learner`: only this one")
    runner.add_options(parser)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
