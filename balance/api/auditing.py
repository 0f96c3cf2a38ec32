"""Auditing a game with choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from balance.api.arguments import (
    Source,
    checked,
    experiment_of,
    loaded,
    note_as_written,
    warn_about,
)
from balance.api.outputs import Described
from balance.auditing import stages
from balance.auditing.records import AuditRecord
from balance.auditing.wording import AuditReport
from balance.base.errors import ClusterError, InputError, RunError, TimeUp
from balance.base.progress import Progress, silent
from balance.experiment.model import Experiment
from balance.model.views import DesignViews, View
from balance.report.description import Answers, Description, PageFrame, Remarks, ResultTable
from balance.runs.schema import StoredAudit, challenge_json, figure_json
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected

if TYPE_CHECKING:
    import pandas as pd

FEWEST_GAMES, MOST_GAMES = 20, 100_000
GAMES_IN_A_RUN = 500
OPTION_HEADER = ["Option", "Pick rate", "Ban cost", "Finding"]


@dataclass(frozen=True)
class Audit(Described):
    """What good players make of a game's choices."""

    experiment: Experiment = field(repr=False)
    seed: int
    _record: AuditRecord = field(repr=False)

    @property
    def findings(self) -> list[str]:
        """A few sentences for each fault that was shown. A sound game has none."""
        return self._report.findings

    @property
    def leaks(self) -> list[str]:
        """The leaks of hidden information, each with its line and its remedy."""
        return list(self._report.leaks)

    @property
    def answers(self) -> Mapping[str, list[str]]:
        """Sentences, by question."""
        return self._report.answers

    def table(self) -> "pd.DataFrame":
        """One row an option, the costliest ban first. `_low` and `_high` bound each figure."""
        import pandas as pd

        ends = "", "_low", "_high"
        columns = [family + end for family in ("pick_rate", "ban_cost") for end in ends]
        rows = {
            point.name: [
                n for each in (point.x, point.y) for n in (each.value, each.low, each.high)
            ]
            for point in self._report.options
        }
        return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="option"), columns)

    def to_json(self) -> dict[str, Any]:
        """What `balance audit --json` prints."""
        record, game, plan = self._record, self.experiment.game, self._report.plan_result
        return {
            "game": game.info.name,
            "seed": self.seed,
            "games": record.games,
            "design": dict(game.dump(self.experiment.design)),
            "metrics": {name: figure_json(figure) for name, figure in record.metrics.items()},
            "ladder": [
                {
                    "player": each.probe.player,
                    "against": each.probe.among,
                    "games": each.games,
                    "win_rate": figure_json(each.win_rate),
                }
                for each in self._report.ladder
            ],
            "plan": plan and {"lists": list(record.plan), "win_rate": figure_json(plan.win_rate)},
            "leaks": self.leaks,
            "challenge": challenge_json(record.challenge),
            "findings": self.findings,
            "answers": self.answers,
            "skipped": self._report.skipped,
        }

    @cached_property
    def _report(self) -> AuditReport:
        return AuditReport(self._record)

    def _describe(self) -> Description:
        report = self._report
        return Description(
            f"{self.experiment.game.info.title} audit, seed {self.seed}",
            [
                Remarks([report.headline], only="terminal"),
                Answers(report.answers, report.method),
                ResultTable("Options", OPTION_HEADER, report.option_rows(), only="terminal"),
            ],
            PageFrame("Audit", report.headline, self.seed, {"": self.experiment}),
        )

    def _views(self) -> DesignViews:
        return {"": self._report.views()}


def audit(
    source: Experiment | Source,
    games: int | None = None,
    *,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Ask whether skill matters, which options are out of balance, and whether a view leaks.

    `games` is the most for any one figure, and the whole audit's work grows with it. After
    `timeout` seconds it tells what it has, and confirms no finding that it has not checked.
    """
    given = checked(games=games, seed=seed, timeout=timeout, jobs=jobs)
    deadline = given.deadline_from_now()
    if given.games and not FEWEST_GAMES <= given.games <= MOST_GAMES:
        problem = f"an audit takes {FEWEST_GAMES} to {MOST_GAMES:,}, not {given.games:,}"
        raise InputError(problem, "games")
    experiment = loaded(source)
    if not experiment.game.info.has_rules:
        raise InputError(_why_not(experiment), source=experiment.source)
    note_as_written("audit", experiment)
    experiment = experiment_of(experiment, deadline=deadline).alone()
    warn_about(experiment)
    with connected(scheduler) as cluster:
        simulator = Simulator(experiment.game, given.jobs, progress, cluster, deadline)
        record = stages.audit(simulator, experiment.design, given.seed, given.games)
    return Audit(experiment.with_design(record.design), given.seed, record)


def for_a_run(simulator: Simulator, design: Any, seed: int) -> tuple[StoredAudit, list[View]]:
    """The audit's players can meet a mistake that the search's did not. That loses no run."""

    def progress(task: str, done: int, total: int) -> None:
        simulator.progress(f"Audit: {task[:1].lower()}{task[1:]}", done, total)

    games = min(max(simulator.game.workload(design).default_games, FEWEST_GAMES), GAMES_IN_A_RUN)
    try:
        record = stages.audit(replace(simulator, progress=progress), design, seed, games)
    except (TimeUp, ClusterError):
        raise
    except RunError as error:
        return StoredAudit(headline="The audit could not finish.", findings=(str(error),)), []
    if record.cut_short:  # a run leaves its audit for --resume
        raise TimeUp
    report = AuditReport(record)
    stored = StoredAudit(
        headline=report.headline,
        findings=tuple(report.findings),
        answers=report.answers,
        method=report.method,
    )
    return stored, report.choice_views()


def _why_not(experiment: Experiment) -> str:
    game = experiment.game
    if game.info.path:
        instead = (
            "This file has play(settings, rng), which makes its own choices. Write it as rules, as "
            "in `balance init custom`."
        )
    elif game.players():
        instead = f"{game.info.title} has players of its own: `balance tournament` ranks them."
    else:
        instead = f"{game.info.title} has no choices: `balance simulate` measures it."
    return f"an audit needs a game written as rules(settings, table). {instead}"
