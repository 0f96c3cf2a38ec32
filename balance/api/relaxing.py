"""Making one of the relaxations that a failed run tried."""

from dataclasses import replace

from balance.base.errors import InputError
from balance.base.words import listed
from balance.experiment.model import Experiment
from balance.experiment.targets import retargeted
from balance.runs.schema import StoredRelaxation
from balance.runs.stored import Run, record_of
from balance.search.loosening import loosened, looser_limits
from balance.search.outcome import MORE_TRIALS
from balance.space.budget import Budget
from balance.stats.metrics import MetricName


def relaxation_of(run: Run, key: str) -> StoredRelaxation:
    tried = {each.key: each for each in record_of(run).summary.relaxations}
    if key not in tried:
        known = listed(list(tried)) if tried else "none"
        problem = f"{key!r} is not a relaxation that this run tried. It tried {known}."
        raise InputError(problem, "--relax", str(run.path))
    return tried[key]


def relaxed(experiment: Experiment, key: str) -> Experiment:
    """The experiment without a target, with a looser limit, or with no budget."""
    if key == MORE_TRIALS:
        return experiment
    if key in Budget.model_fields:
        return experiment.with_tables(budget=Budget())
    if key.startswith("targets."):
        return _without_target(experiment, MetricName(key.removeprefix("targets.")))
    if not (limit := looser_limits(experiment.space).get(key)):
        raise InputError(f"{key} can be no looser, with the other options given.", "--relax")
    return replace(experiment, space=loosened(experiment.space, limit))


def _without_target(experiment: Experiment, name: MetricName) -> Experiment:
    """A name with a condition drops the target under that condition alone."""
    off, bands, catalogue = {str(name.under("")): None}, experiment.bands, experiment.catalogue
    own = dict(experiment.across.bands)
    if name.condition:
        own[name.condition] = {**own.pop(name.condition, {}), **off}  # the last to speak decides
    else:
        bands = retargeted(bands, off, catalogue)
        own = {at: retargeted(own[at], off, catalogue) for at in own}
    across = replace(experiment.across, bands={at: own[at] for at in own if own[at]})
    return replace(experiment, bands=bands, across=across, targets=across.targets(bands, catalogue))
