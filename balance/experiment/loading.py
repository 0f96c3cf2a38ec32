"""From a preset's name, a file or a run folder to a validated experiment."""

import logging
import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.base.errors import InputError, blaming, unknown
from balance.base.tables import TomlTable, flattened, toml_lines
from balance.base.validation import validated
from balance.experiment.conditions import (
    across_of,
    axes_of,
    read_selected,
    split_targets,
    with_selected,
)
from balance.experiment.grid import Axes, read_axes
from balance.experiment.model import FORMAT, Experiment
from balance.experiment.overrides import Overrides, amended, read_bands, read_settings
from balance.experiment.paths import out_of, relocated_axes
from balance.experiment.reading import has_table, read_table, read_text
from balance.experiment.set_ups import split_design, without_keys
from balance.experiment.targets import (
    OFF,
    Bands,
    Catalogue,
    read_targets,
    retargeted,
)
from balance.experiment.varying import check_vary, space_of
from balance.games.registry import GAMES, find_game, is_own_game
from balance.model.game import Game
from balance.space.budget import Budget
from balance.space.limits import SearchTables
from balance.stats.metrics import MetricName, covers
from balance.version import __version__

BEST_FILE, EXPERIMENT_FILE = "best.toml", "experiment.toml"


class ExperimentFile(Budget):
    format: int = Field(FORMAT, ge=1)
    game: str
    fixed: list[str] = Field(default_factory=list)
    vary: list[str] = Field(default_factory=list)
    design: dict[str, Any] = Field(default_factory=dict)
    search: dict[str, Any] | None = None
    held: dict[str, Any] = Field(default_factory=dict)
    across: dict[str, Any] = Field(default_factory=dict)
    targets: dict[str, Any] | None = None
    change_cost: dict[str, Any] = Field(default_factory=dict)


def load_experiment(
    source: str | os.PathLike[str],
    settings: Overrides = (),
    targets: Overrides = (),
    across: Axes = (),
) -> Experiment:
    """A preset's name wins over a path that is spelt the same; `./war` is the path."""
    if (isinstance(source, str) and source in GAMES) or is_own_game(os.fspath(source)):
        name = os.fspath(source)
        return _experiment(toml_lines({"game": name}), name, settings, targets, across)
    path = _experiment_path(os.fspath(source))
    with blaming(str(path)):
        return _experiment(read_text(path), str(path), settings, targets, across, path.parent)


def names_a_folder(source: str) -> bool:
    """Whether `load_experiment` takes the source for a run."""
    return source not in GAMES and os.path.isdir(source)  # noqa: PTH112 (a Path can raise)


def to_resume(source: str, out: Path | None) -> str:
    """A run's folder means its best design, except as the source of resuming that same run."""
    if out and names_a_folder(source) and os.path.realpath(source) == os.path.realpath(out):
        return str(out / EXPERIMENT_FILE)
    return source


def parse_experiment(text: str, source: str) -> Experiment:
    with blaming(source):
        return _experiment(text, source)


def _experiment_path(source: str) -> Path:
    path = Path(source)
    try:
        if source and path.is_dir():
            if not (path / BEST_FILE).is_file():
                raise InputError(f"not a finished run: it has no {BEST_FILE}", source=source)
            return path / BEST_FILE
        if source and path.exists():
            return path
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source=source) from None
    nearby = sorted(str(each) for each in path.parent.glob("*.toml"))
    raise unknown("preset, file or run folder", source, [*GAMES, *nearby])


def _experiment(
    text: str,
    source: str,
    settings: Overrides = (),
    targets: Overrides = (),
    axes: Axes = (),
    folder: Path = Path(),
) -> Experiment:
    table = read_table(text)
    _check_format(table.get("format"))
    with blaming(source):
        _check_strays(table)
        file = validated(ExperimentFile, table, "")
        game = find_game(out_of(folder)(file.game) if is_own_game(file.game) else file.game, "game")
        plain, set_ups = split_design(file.design)
        design = game.parse(game.relocated(plain, out_of(folder)))
        _check_fixed(game, design, file)
    with blaming("--set"):
        changes = read_settings(settings)
        before, design = design, amended(game, design, changes)
    # A setting can take away what another had fixed, as `ranks=2` does to `counts.J`.
    keys = set(_design_keys(game, design, with_groups=bool(changes or file.fixed)))
    fixed = tuple(key for key in dict.fromkeys([*file.fixed, *changes]) if key in keys)
    with blaming("--across"):
        given_axes = read_axes(axes)
    with blaming("--across" if given_axes else source):
        own_axes = relocated_axes(game, axes_of(file.across), out_of(folder))
        # `--set` picks one value of a key that is a condition.
        picked = {key: [changes[key]] for key in own_axes if key in changes}
        across = across_of(game, design, {**own_axes, **picked, **given_axes})
    with blaming(source):
        as_written = across_of(game, before, own_axes) if picked or given_axes else across
        # `--set` holds under every condition.
        design = without_keys(with_selected(game, design, set_ups, across, as_written), changes)
    with blaming("--target"):
        retargets = read_bands(targets)
    for_all, selected = split_targets(file.targets or {})
    is_given = file.targets is not None and (for_all or has_table(text, "targets"))
    given = for_all if is_given else None
    named = read_table(game.preset())["targets"] if given is None else given
    is_written = given is not None or game.info.has_own_targets
    unwritten = frozenset(() if is_written else named.keys() - retargets.keys())
    names = (name for each in (named, *selected.values()) for name in flattened(each, _holds_bands))
    game = game.asked_for([name for name in (*names, *retargets) if name not in unwritten])
    with blaming(source):
        limits = read_table(game.preset())["search"] if file.search is None else file.search
        budget = Budget(max_changes=file.max_changes, max_cost=file.max_cost)
        held = _still_held(game, before, design, file, changes)
        tables = SearchTables(
            limits, file.change_cost, fixed, budget=budget, held=held, vary=tuple(file.vary)
        )
        space = space_of(game, design, across.conditions, tables)
        check_vary(space, across.axes)
        if file.search is not None:  # the preset's limits matter only to a search
            across.check_not_searched(game, space)
        catalogue = Catalogue(game, design, space, across.variants(game, design))
        bands = _preset_bands(catalogue) if given is None else read_targets(given, catalogue)
        own = read_selected(selected, across, catalogue, as_written)
    with blaming("--target"):
        bands = retargeted(bands, retargets, catalogue)
    own = {at: _without(own[at], retargets) for at in own}  # `--target` holds under every condition
    across = replace(across, bands={at: own[at] for at in own if own[at]})
    found = across.targets(bands, catalogue)
    return Experiment(game, design, space, found, bands, source, across, unwritten)


def _without(bands: Bands, names: Collection[str]) -> Bands:
    """The bands that none of these metrics or families covers."""
    return {key: band for key, band in bands.items() if not any(covers(n, key) for n in names)}


def _holds_bands(_: str, inner: TomlTable) -> bool:
    return any(isinstance(band, dict) or band == OFF for band in inner.values())


def _check_format(found: object) -> None:
    # Before anything else: a newer file may well hold keys that are unknown here.
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            f"this file is too new: balance {__version__} reads up to format {FORMAT}. "
            "Upgrade balance to open it.",
            "format",
        )


def _check_strays(table: TomlTable) -> None:
    """A forgotten `[design]` heading leaves the design's keys at the top."""
    name = table.get("game")
    if isinstance(name, str) and name in GAMES:
        game = find_game(name)
        for key in _design_keys(game, game.parse({})):
            if key in table:
                raise InputError("belongs under [design]", key)


def _design_keys(game: Game[Any], design: Any, *, with_groups: bool = False) -> list[str]:
    table = {**read_table(game.preset())["design"], **game.dump(design)}
    settings = game.space(design, SearchTables()).settings.values() if with_groups else ()
    return list(
        {**table, **flattened(table), **{group: 0 for each in settings for group in each.groups}}
    )


def _check_fixed(game: Game[Any], design: Any, file: ExperimentFile) -> None:
    keys = _design_keys(game, design, with_groups=bool(file.fixed))
    for key in file.fixed:
        if key not in keys:
            raise unknown("design key", key, keys, "fixed")


def _still_held(
    game: Game[Any], before: Any, after: Any, file: ExperimentFile, changes: TomlTable
) -> TomlTable:
    """What `--set` names or changes is held no longer."""
    if not (held := flattened(file.held)):
        return held
    old, new = (game.space(design, SearchTables()) for design in (before, after))
    known = [*old.settings, *sorted(old.other_keys())]
    plain = {key: MetricName(key).under("") for key in held}
    for key, name in plain.items():
        if name not in known:
            raise unknown("setting", key, known, f"held.{key}")
        if name in old.settings:
            old.settings[name].checked(held[key], f"held.{key}")
    kept = {*new.settings, *new.other_keys()} - {each.key for each in old.changes(after)}
    return {key: held[key] for key in held if plain[key] in kept and plain[key] not in changes}


def _preset_bands(catalogue: Catalogue) -> Bands:
    """A built-in target on a metric that this design lacks is off. A designer's own never is."""
    game = catalogue.game
    table = read_table(game.preset()).get("targets", {})
    bands = dict(read_targets(table, Catalogue(game, game.parse({}), catalogue.space)))
    own = Catalogue(game, catalogue.design, variants=catalogue.variants)
    for name in [each for each in bands if not (own.meant_by(each) or game.info.has_own_targets)]:
        if bands.pop(name):
            log = logging.getLogger("balance")
            log.warning("This design has no %s, so that target is off.", name)
    return bands
