"""Makes the private environment in which `run` and `run.cmd` start commands.

With --check, it only says by its exit code whether the environment is up to date.
"""

import os
import sys
import zlib
from pathlib import Path

UV_VERSION = "0.13.15"

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
STAMP = VENV / "installed-from"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WANTED = ("--requirement", ROOT / "requirements.txt", "--editable", ROOT)
PIP = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")


def stamp() -> bytes:
    """An environment cannot be moved, so its place counts too."""
    lists = (ROOT / name for name in ("requirements.txt", "pyproject.toml"))
    return b"%d" % zlib.crc32(b"".join([os.fsencode(ROOT), *map(Path.read_bytes, lists)]))


def succeeds(*command: object) -> bool:
    import subprocess

    words = list(map(str, command))
    return not subprocess.call(words, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def install_with_uv() -> bool:
    """uv is several times faster than pip. Without bytecode every start is slow."""
    uv = PYTHON.with_stem("uv"), "pip", "install", "--quiet", "--python", PYTHON
    return succeeds(*PIP, f"uv=={UV_VERSION}") and succeeds(*uv, "--compile-bytecode", *WANTED)


def set_up() -> None:
    import platform
    import shutil

    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("run: numba has no wheels for Python on an Intel Mac. See docs/install.md.")
    print(f"run: setting up {VENV}; this happens once.", file=sys.stderr)
    # By its real path: the first python on PATH may live in the environment about to go.
    python = os.path.realpath(sys.executable)
    if STAMP.exists():  # this script made it, and it is out of date or has moved
        try:
            shutil.rmtree(VENV)
        except OSError:
            sys.exit(f"run: {VENV} must be renewed. Close what is using it, and delete it.")
    if not succeeds(python, "-m", "venv", VENV):
        sys.exit("run: Python could not make an environment.")
    if not install_with_uv():
        print("run: uv did not work here, so pip takes over.", file=sys.stderr)
        if not succeeds(*PIP, *WANTED):
            sys.exit("run: the packages could not be installed. See docs/install.md.")
    succeeds(PYTHON, "-m", "compileall", "-qq", ROOT / "balance")
    STAMP.write_bytes(stamp())


if sys.argv[1:] == ["--check"]:
    sys.exit(not STAMP.exists() or STAMP.read_bytes() != stamp())
set_up()
