"""Each run is a new process that imports a small package of kernels."""

import os
import subprocess
import sys

import pytest

HELPER = """
from balance.games.compiling import step

@step
def bonus():
    return {}
"""
KERNEL = """
from balance.games.compiling import lean_kernel
from toy.helper import bonus

@lean_kernel
def score(points):
    return points + bonus()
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
    (package / "helper.py").write_text(HELPER.format(1))
    (package / "scoring.py").write_text(KERNEL)
    return package


def run(toy):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    home = str(toy.parent / "home")
    environment |= {"HOME": home, "XDG_CACHE_HOME": home}
    command = [sys.executable, "-B", "-c", SCRIPT]
    output = subprocess.check_output(command, cwd=toy.parent, env=environment, text=True)
    return output.splitlines()


def test_the_cache_serves_a_second_process_until_a_helper_changes(toy):
    assert run(toy) == [COMPILING, "11"]
    assert run(toy) == ["11"]
    (toy / "helper.py").write_text(HELPER.format(2))
    assert run(toy) == [COMPILING, "12"]


def test_a_package_that_cannot_be_written_to_uses_the_users_cache(toy):
    (toy / "__pycache__").touch()  # a file in the way stops even the superuser
    assert run(toy) == [COMPILING, "11"]
    assert run(toy) == ["11"]


def test_it_works_with_nowhere_to_write(toy):
    (toy / "__pycache__").touch()
    (toy.parent / "home").touch()
    assert run(toy) == [COMPILING, "11"]
