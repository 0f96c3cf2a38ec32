"""How long a real-time game takes, and whether many in a row end with every card in place."""

import time

import balance
from balance.games.pit.design import BUILT_INS, SET_SIZE
from balance.games.pit.kernel.cards import kinds, unpacked
from balance.games.pit.realtime.engine import Pace, play
from balance.games.pit.realtime.floor import Floor
from balance.stats.streams import Stream
from benchmarks.timing import best_times, run_python, show

GAMES = 100


class AuditedFloor(Floor):
    """It counts the cards, free and locked, after every answer."""

    audits = losses = 0

    def serve(self, *answer) -> None:
        super().serve(*answer)
        locked = sum(cards for offers in self.bound for cards in offers.values())
        cards = unpacked(self.state["hands"].sum() + locked, kinds(self.design))
        self.audits += 1
        self.losses += cards != {
            name: SET_SIZE if name in dict(self.design.values) else 1 for name in kinds(self.design)
        }


def run() -> None:
    command = ["-m", "balance", "tournament", "--realtime", "--games", "1"]
    command += [f"--player={name}" for name in BUILT_INS]
    imports, playing = best_times(
        lambda: run_python(["-c", "import optuna, pandas, numba"]), lambda: run_python(command)
    )
    ratio = f"{playing / imports:.1f}× the heavy imports"
    show("A real-time game, start-up included", f"{playing:.2f} s", "under 3", ratio)

    design = balance.load("pit", settings={"lineup": list(BUILT_INS)}).design
    floors, seconds, won = [], [], 0
    for index in range(GAMES):
        started = time.perf_counter()
        floors.append(AuditedFloor(design, Stream(0), index))
        bout = play(floors[-1], str(index), Pace())
        seconds.append(time.perf_counter() - started)
        won += bout.winner is not None and not bout.forfeits
    slowest = f"the slowest took {max(seconds):.2f} s"
    show(f"Of {GAMES} in a row, won with no forfeit", str(won), str(GAMES), slowest)
    audits = f"of {sum(each.audits for each in floors):,}"
    show("Counts with a card missing", str(sum(each.losses for each in floors)), "0", audits)
