from typing import Literal

import pytest
from pydantic import Field

from balance.base.errors import InputError
from balance.base.validation import Strict, validated


class Inner(Strict):
    size: int = Field(ge=0, le=1000)
    colour: Literal["red", "green"] = "red"


class Outer(Strict):
    inner: bool | Inner = False
    rows: list[Inner] = Field(default_factory=list, max_length=2)
    edge: int | Literal["current"] = 0
    pace: float = 1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (3, "top: must be a table, not 3"),
        ({"pase": 1}, 'top.pase: unknown key "pase". Did you mean "pace"?'),
        ({"inner": {"sise": 1}}, 'top.inner.sise: unknown key "sise". Did you mean "size"?'),
        ({"inner": {}}, "top.inner.size: is missing"),
        ({"inner": "yes"}, 'top.inner: must be true or false or a table, not "yes"'),
        ({"inner": {"size": 2.0}}, "top.inner.size: must be a whole number, not 2.0"),
        ({"inner": {"size": True}}, "top.inner.size: must be a whole number, not true"),
        ({"inner": {"size": 10**5000}}, "top.inner.size: must be at most 1,000, not a huge number"),
        ({"rows": [{"size": 1}, {"size": -1}]}, "top.rows.2.size: must be at least 0, not -1"),
        ({"rows": [{"size": 1, "colour": "gren"}]}, 'choice "gren". Did you mean "green"?'),
        ({"rows": [{"size": 1}] * 3}, "top.rows: must list at most 2, not 3"),
        ({"edge": "curent"}, 'top.edge: unknown choice "curent". Did you mean "current"?'),
        ({"edge": 1.5}, 'top.edge: must be a whole number or "current", not 1.5'),
        ({"pace": float("nan")}, "top.pace: must be a finite number, not nan"),
    ],
)
def test_a_fault_is_told_in_plain_words(table, message):
    with pytest.raises(InputError) as caught:
        validated(Outer, table, "top")
    assert message in str(caught.value)
