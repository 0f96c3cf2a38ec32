"""Changes made on the way in: `--set KEY=VALUE` and `--target METRIC=LOW..HIGH`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from balance.base.errors import InputError
from balance.base.validation import shown
from balance.experiment.reading import parsed
from balance.model.game import Game

# Either {"war_size": 2} or, as on the command line, ["war_size=2"].
Overrides = Mapping[str, Any] | Iterable[str]


def read_settings(settings: Overrides) -> dict[str, Any]:
    return dict(settings) if isinstance(settings, Mapping) else dict(map(_setting, _each(settings)))


def read_bands(targets: Overrides) -> dict[str, Any]:
    """Each metric's band as a file would give it, or None for a target that is switched off."""
    pairs = list(targets.items() if isinstance(targets, Mapping) else map(_target, _each(targets)))
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise InputError("is given twice. Give both edges at once, as in 10..20", name)
    return {name: _band(name, band) if isinstance(band, str) else band for name, band in pairs}


def amended(game: Game[Any], design: Any, settings: Mapping[str, Any]) -> Any:
    table = game.dump(design)
    # Whole entries go first, so that `ranks=8` never undoes `counts.A=2`.
    for key in sorted(settings, key=lambda key: "." in key):
        table = game.amend(table, key, settings[key])
    changed = game.parse(table)
    return replace(changed, set_ups=design.set_ups) if design.set_ups else changed


def _each(texts: Iterable[str]) -> Iterable[str]:
    return [texts] if isinstance(texts, str) else texts


def _setting(text: str) -> tuple[str, object]:
    key, equals, word = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"expected KEY=VALUE, such as war_size=2, not {shown(text)}")
    # The name in a dotted key may itself hold an equals sign.
    cuts = [at for at, letter in enumerate(text) if letter == "="]
    for cut in cuts if "." in key else cuts[:1]:
        with suppress(ValueError, RecursionError):
            (value,) = parsed(f"value = {text[cut + 1 :]}").values()
            return unquoted(text[:cut]), value
    return unquoted(key), word.strip()


def unquoted(key: str) -> str:
    head, dot, name = key.strip().partition(".")
    quoted = len(name) > 2 and name[0] == name[-1] == '"'
    return head + dot + (name[1:-1] if quoted else name)


def _target(text: str) -> tuple[str, str]:
    name, equals, band = text.rpartition("=")
    if not equals or not name.strip():
        problem = f"expected METRIC=LOW..HIGH, such as median_minutes=10..15, not {shown(text)}"
        raise InputError(problem)
    return unquoted(name), band


def _band(name: str, text: str) -> dict[str, float | str] | None:
    if text.strip() == "off":
        return None
    # With three dots, 0...5 could end at 5 or at .5.
    if "..." not in text:
        with suppress(ValueError):
            edges = zip(("min", "max"), text.split(".."), strict=True)
            return {side: _edge(edge) for side, edge in edges if edge.strip()}
    raise InputError(f"expected LOW..HIGH, ..HIGH, LOW.. or off, not {shown(text)}", name)


def _edge(text: str) -> float | str:
    """A percentage stays text, as in a file."""
    return text.strip() if "%" in text else float(text)
