"""The compiled rules of Pit.

`state` lays out the state and `cards` packs a hand into one number. `rounds` and `actions` are the
rules. `basic`, `collector` and `shark` (with its `memory`) are the built-in players, which
`players` seats. `games` plays whole games among them, `pausing` plays one with Python players or
for a replay, and `stepwise` offers the single steps.

A seat may know its own entries of `hands` and `open_until`, the `cycle`, the `dealer`, everyone's
`score.points`, and each event that has its bit in `hearers`, of whose cards it sees only its own.
"""
