"""The commented experiment file for a designer's game, with every default written out."""

from balance.base.errors import InputError
from balance.base.tables import toml_lines
from balance.games.custom.declaration import Declaration
from balance.games.custom.settings import default_limit


def preset_text(path: str, declaration: Declaration) -> str:
    settings = declaration.settings
    try:
        targets = toml_lines(declaration.targets)
    except (TypeError, ValueError):
        problem = 'must hold bands such as {"seat_gap": {"max": 0.01}}'
        raise InputError(problem, "TARGETS", path) from None
    return "\n".join(
        [
            "# Measure this file with `balance simulate FILE`; search it with `balance tune FILE`.",
            toml_lines({"format": 1, "game": path}),
            "# The game as it stands. Every figure in minutes rests on seconds_per_turn.\n[design]",
            toml_lines({key: each.current for key, each in settings.items()}),
            "# What the search may change. The rest stays as it is.\n[search]",
            toml_lines({key: limit for key in settings if (limit := default_limit(settings[key]))}),
            "# What the result must achieve. Rates are fractions: 0.01 is one percentage point.",
            f"[targets]\n{targets}",
        ]
    )
