"""The commented experiment file for a designer's game, with every default written out."""

from balance.base.errors import InputError
from balance.base.tables import toml_lines
from balance.games.own.file.declaration import Declaration
from balance.games.own.file.settings import default_limit


def preset_text(path: str, declaration: Declaration) -> str:
    settings = declaration.settings
    # Cells are left to the sheet, so that it stays the one place where they are written.
    cells = dict.fromkeys(key for key in settings if key.partition(".")[0] in declaration.sheets)
    limits = {
        key: limit
        for key in settings
        if key not in cells and (limit := default_limit(settings[key]))
    }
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
            toml_lines({key: each.current for key, each in settings.items() if key not in cells}),
            "# What the search may change. The rest stays as it is.\n[search]",
            toml_lines(limits | {settings[key].groups[1]: True for key in cells}),
            "# What the result must achieve. Rates are fractions: 0.01 is one percentage point.",
            f"[targets]\n{targets}",
        ]
    )
