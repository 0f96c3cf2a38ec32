"""Users' Python: its files, the processes that run it, and Ctrl-C."""
