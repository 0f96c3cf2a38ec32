import signal


def heed_ctrl_c():
    """For a child process: the children of a shell's background job would ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
