"""Games in batches, on all cores or on a cluster. What is played never depends on where."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap
from typing import Any, TypeVar

from balance.base.errors import TimeUp
from balance.base.progress import Progress, silent
from balance.model.game import Columns, Game
from balance.simulation.cluster import Cluster
from balance.simulation.finding_files import find_opened_files
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.workers.interrupts import abandoned_on_error
from balance.workers.kept import Job, packed, supplied
from balance.workers.pool import in_workers
from balance.workers.watchdog import Watchdog

Result = TypeVar("Result")

# Starting joblib takes about as long as playing this many batches.
MOST_BATCHES_INLINE = 2
MOST_BATCHES_KEPT_FROM_A_CLUSTER = 8  # likewise, for the journey there and back
BATCHES_A_WAVE = 16
MOST_BYTES_SHELVED = 250_000_000
MOST_EFFORT_UNTOLD = 2.5  # in trainings, where the work has no progress of its own to tell
TRAINING, PER_CENT = "Training the learner", 100


class OutOfGames(TimeUp):
    """An allowance is spent. Unlike a deadline, that happens at the same game on every machine."""


@dataclass
class Allowance:
    """The games that some work may still play."""

    games: int

    def spend(self, games: int) -> None:
        if games > self.games:
            raise OutOfGames
        self.games -= games


@dataclass(frozen=True)
class Simulator:
    """Plays one game's designs on `jobs` cores, here or in `cluster`; None is every usable core."""

    game: Game[Any]
    jobs: int | None = None
    progress: Progress = silent
    cluster: Cluster | None = None
    deadline: float | None = None  # by `time.monotonic`; past it, playing raises TimeUp
    allowance: Allowance | None = None
    through: Callable[..., Any] | None = None  # is handed the work and each batch's arguments
    # The results of preparations, the latest used last. Copies of a simulator share them.
    shelf: dict[Job, bytes] = field(default_factory=dict, compare=False, repr=False)

    def check_time(self) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise TimeUp

    def tally(self, design: Any, stream: Stream, games: range, task: str | None = None) -> Tally:
        """Play games and sum their tallies. Only a `task` with a name shows progress."""
        return sum(self.each_batch(self.game.play, design, stream, games, task), Tally())

    def rows(
        self, design: Any, stream: Stream, games: range, task: str | None = None
    ) -> Iterator[Columns]:
        """Play games for their rows, in waves, lest a slow reader's backlog fill memory."""
        wave = BATCHES_A_WAVE * self.game.workload(design).batch_games
        for done in range(0, len(games), wave):
            some = games[done : done + wave]
            yield from self.each_batch(self.game.rows, design, stream, some, None)
            if task:
                self.progress(task, done + len(some), len(games))

    def each_batch(
        self,
        work: Callable[[Any, Stream, range], Result],
        design: Any,
        stream: Stream,
        games: range,
        task: str | None,
        size: int | None = None,
        indices: Callable[[range], range] = lambda games: games,
    ) -> Iterator[Result]:
        """`indices` gives the deals that `work` plays for some games, where those differ."""
        self.check_time()
        if self.allowance:
            self.allowance.spend(len(games))
        workload = self.game.workload(design)
        size = size or workload.batch_games
        starts = games[::size]
        batches = (range(start, min(start + size, games.stop)) for start in starts)
        calls: Iterator[tuple[Any, ...]] = ((design, stream, batch) for batch in batches)
        call: Callable[..., Result] = partial(self.through, work) if self.through else work
        scripted = workload.runs_users_python
        if self.cluster and scripted:
            find_opened_files(self.game, design, self.cluster.opened_files, self.deadline)
        if jobs := (game := self.game).preparations(design, stream, indices(games)):
            ready = self._prepared(jobs, task)

            def needed_by(batch: range) -> dict[Job, bytes]:
                return {
                    job: ready[job] for job in game.preparations(design, stream, indices(batch))
                }

            call = supplied
            calls = ((needed_by(batch), work, design, stream, batch) for batch in batches)
        watchdog = Watchdog(self.deadline) if scripted else None
        if self.cluster and (scripted or len(starts) > MOST_BATCHES_KEPT_FROM_A_CLUSTER):
            results = self.cluster.each(call, calls, self.jobs, watchdog)
        elif scripted:
            results = in_workers(call, calls, self.jobs, watchdog=watchdog)
        elif self.jobs == 1 or len(starts) <= MOST_BATCHES_INLINE:
            results = (call(*arguments) for arguments in calls)
        else:
            from joblib import Parallel, delayed

            parallel = Parallel(self.jobs or -1, prefer="threads", return_as="generator")
            results = parallel(starmap(delayed(call), calls))
        with abandoned_on_error(results):
            if task and scripted:  # its first batch may be a long time coming
                self.progress(task, 0, len(games))
            for finished, result in enumerate(results, 1):
                if task:
                    self.progress(task, min(finished * size, len(games)), len(games))
                yield result
                if finished < len(starts):
                    self.check_time()

    def prepare(self, design: Any, stream: Stream, games: range) -> None:
        """Do the slow work that those games need, and tell its progress."""
        self._prepared(self.game.preparations(design, stream, games), TRAINING)

    def _prepared(self, jobs: Sequence[Job], task: str | None) -> dict[Job, bytes]:
        """The jobs' results. Those that wait on no others are done side by side."""
        ready, waiting, unseen = {}, dict[Job, Sequence[Job]](), list(jobs)
        for job in unseen:
            if job not in ready and job not in waiting:
                if result := self.shelf.pop(job, None) or job.stored():
                    ready[job] = self.shelf[job] = result
                else:
                    waiting[job] = job.needs()
                    unseen += waiting[job]
        done, total = 0.0, sum(job.effort for job in waiting)
        is_told = bool(task) or total > MOST_EFFORT_UNTOLD
        while wave := [job for job, needs in waiting.items() if all(map(ready.get, needs))]:
            calls = [({at: ready[at] for at in waiting.pop(job)}, packed, job) for job in wave]
            watchdog = Watchdog(self.deadline)
            if self.cluster:
                results = self.cluster.each(supplied, calls, self.jobs, watchdog)
            else:
                results = in_workers(supplied, calls, self.jobs, watchdog=watchdog)
            with abandoned_on_error(results):
                if is_told and not done:
                    self.progress(TRAINING, 0, PER_CENT)
                for at, result in enumerate(results):
                    ready[wave[at]] = self.shelf[wave[at]] = result
                    done += wave[at].effort
                    if is_told:
                        self.progress(TRAINING, round(PER_CENT * done / total), PER_CENT)
        while sum(map(len, self.shelf.values())) > MOST_BYTES_SHELVED:
            del self.shelf[next(iter(self.shelf))]
        return ready
