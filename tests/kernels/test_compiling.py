"""Each `run` is a new process that imports a small package of kernels."""

import os
import subprocess
import sys
from collections import namedtuple
from enum import IntEnum
from types import ModuleType

import numba
import numpy as np
import pytest

from balance.kernels.compiling import lean_kernel, step

HELPER = """
from balance.kernels.compiling import step
from rules import BONUS

@step
def bonus():
    return BONUS * {}
"""
KERNEL = """
from balance.kernels.compiling import lean_kernel
from toy.helper import bonus

@lean_kernel
def score(points):
    return points + bonus()
"""
FAMILY = """
from balance.kernels.compiling import lean_kernel

def times(factor):
    return lean_kernel(lambda points: points * factor)

double, triple = times(2), times(3)
both = lean_kernel(lambda points: (double(points), triple(points)))
"""
SCRIPT = """
import logging, sys
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
from toy.scoring import score
print(score(10))
"""
COMPILING = "Compiling once; later runs start sooner."


@pytest.fixture
def toy(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    (tmp_path / "rules.py").write_text("BONUS = 1")
    (package / "helper.py").write_text(HELPER.format(1))
    (package / "scoring.py").write_text(KERNEL)
    return package


def run(toy, first=""):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    home = str(toy.parent / "home")
    environment |= {"HOME": home, "XDG_CACHE_HOME": home}
    command = [sys.executable, "-B", "-c", first + SCRIPT]
    output = subprocess.check_output(command, cwd=toy.parent, env=environment, text=True)
    return output.splitlines()


def test_the_cache_serves_a_second_process_until_a_helper_or_a_constant_changes(toy):
    assert run(toy) == [COMPILING, "11"]
    assert run(toy) == ["11"]
    (toy / "helper.py").write_text(HELPER.format(2))
    assert run(toy) == [COMPILING, "12"]
    (toy.parent / "rules.py").write_text("BONUS = 3")
    assert run(toy) == [COMPILING, "16"]


def test_kernels_of_one_family_from_separate_processes_stay_apart(toy):
    (toy / "family.py").write_text(FAMILY)
    for call in ("double(7)", "triple(7)"):
        run(toy, f"from toy import family; family.{call}")
    assert "(14, 21)" in run(toy, "from toy import family; print(family.both(7))")


def test_a_kernel_compiled_aside_is_not_compiled_here(toy):
    aside = "from balance.kernels.compiling import compile_aside\nimport toy.scoring as here\n"
    aside += "compile_aside(here.score, 0)\nhere.score._compiler = None\n"
    assert run(toy, "import sys; sys.path.insert(0, '.')\n" + aside) == [COMPILING, "11"]
    assert run(toy, aside) == ["11"]


def test_a_package_that_cannot_be_written_to_uses_the_users_cache(toy):
    (toy / "__pycache__").touch()  # a file in the way stops even the superuser
    assert run(toy) == [COMPILING, "11"]
    assert run(toy) == ["11"]


def test_it_works_with_nowhere_to_write(toy):
    (toy / "__pycache__").touch()
    (toy.parent / "home").touch()
    assert run(toy) == [COMPILING, "11"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_it_works_when_the_disk_fills_as_a_kernel_is_saved(toy):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run(toy, full) == [COMPILING, "11"]
    assert not [path for path in toy.parent.rglob("*") if path.suffix in (".kernel", ".part")]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def kernel(expression, **constants):
    """A new kernel, as the next process would define it."""
    return lean_kernel(eval(f"lambda x: {expression}", {"__name__": __name__, **constants}))


def module_with(value):
    module = ModuleType("rules")
    module.rules, module.bonus = module, value
    return module


@pytest.mark.parametrize(
    ("expression", "constant"),
    [
        ("c.rules.bonus", module_with),
        ("c[1][0]", lambda value: ((0,), (value,))),
        ("c[2500]", lambda value: np.insert(np.zeros(5000), 2500, value)),
        ("c.BONUS.value", lambda value: IntEnum("Rule", {"BONUS": value})),
        ("c()", lambda value: step(lambda: value)),
        ("c()", lambda value: step(lambda bonus=value: bonus)),
        ("(lambda: c)()", int),
    ],
    ids=["module", "tuple", "array", "enum", "closure", "default", "inner function"],
)
def test_a_change_is_seen_however_a_constant_is_reached(cache, expression, constant):
    for value, hits in ((1, 0), (2, 0), (1, 1)):
        compiled = kernel(expression, c=constant(value))
        assert compiled(0) == value
        assert compiled.stats.cache_hits.total() == hits


def test_a_change_in_the_order_of_an_arguments_fields_is_seen(cache):
    assert kernel("x.low")(namedtuple("Band", "low high")(1, 2)) == 1
    assert kernel("x.low")(namedtuple("Band", "high low")(1, 2)) == 2


def test_a_damaged_file_is_replaced_and_its_name_is_short(cache):
    kernel("x + 1")(1)
    (file,) = cache.iterdir()
    assert len(file.name) < 30
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    assert kernel("x + 1")(1) == 2
    assert file.stat().st_size > 100


def test_kernels_count_no_references(cache):
    """numba's option for that is private. Without it, this kernel would compile."""
    with pytest.raises(numba.TypingError, match="Only accept returning of array passed into"):
        kernel("np.zeros(x).sum()", np=np)(3)
