"""However the work is stopped, no worker stays busy: Python would wait for it at exit."""

import _thread
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from loky import ProcessPoolExecutor

from balance.workers.pool import in_worker, in_workers

FOR_EVER = 600


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job starts with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt(patch, method, *, before=False):
    """As when Ctrl-C reaches some other thread, which no mask on this one prevents."""
    real = getattr(ProcessPoolExecutor, method)

    def interrupted(*arguments, **options):
        if before:
            _thread.interrupt_main()
        result = real(*arguments, **options)
        if not before:
            _thread.interrupt_main()
        return result

    patch.setattr(ProcessPoolExecutor, method, interrupted)


def test_ctrl_c_as_a_call_is_handed_over_ends_the_workers(monkeypatch, workers):
    interrupt(monkeypatch, "submit")
    with pytest.raises(KeyboardInterrupt):
        in_worker(time.sleep, FOR_EVER)
    assert not workers()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_while_the_workers_are_being_ended_waits_for_that(monkeypatch, workers):
    results = in_workers(time.sleep, [(0,), (FOR_EVER,)], None)
    next(results)
    interrupt(monkeypatch, "shutdown", before=True)
    with pytest.raises(KeyboardInterrupt):
        results.close()
    assert not workers()


def test_any_thread_may_use_the_workers():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(in_worker, abs, -3).result() == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs signal masks")
def test_even_the_first_workers_are_born_deaf_to_ctrl_c():
    script = (
        "import signal; from balance.workers.pool import in_worker\n"
        "print(signal.SIGINT in in_worker(signal.pthread_sigmask, signal.SIG_BLOCK, ()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
