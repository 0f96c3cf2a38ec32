"""The ways to read a type chart. `balance --help` lists them, so this imports nothing heavy."""

from enum import StrEnum


class ChartReading(StrEnum):
    """When one type beats another."""

    HIGHER = "higher"  # its multiplier is the higher of the two
    SUPER_EFFECTIVE = "super-effective"  # its multiplier is above 1, and the other's is not


class ListSide(StrEnum):
    """What a type is doing, in lists with headings such as `weaknesses`."""

    ATTACKING = "attacking"
    DEFENDING = "defending"
