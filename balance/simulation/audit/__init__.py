"""Auditing one design. `stages` screens everything, and checks what looks wrong on fresh games.

`probes` shares out the games, `suspicions` says what counts as wrong, and `offers` reads what the
lists of options say about each option.
"""
