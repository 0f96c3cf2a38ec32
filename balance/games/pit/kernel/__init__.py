"""The compiled rules of Pit.

`state` lays out the state and `cards` packs a hand into one number. `rounds` and `actions` are the
rules. `basic`, `collector` and `shark` (with its `memory`) are the built-in players, which
`players` seats. `games` plays whole games, and `stepwise` offers the same steps to Python:

    state = new_state(design)
    start_game(state, np.uint64(stream.key), index)
    while state.score.outcome == GOING:
        deal(state)
        while state.round_open:
            scripted = ask_built_ins(state)  # the SCRIPTED seats that are asked too
            for seat in ...:
                submit(state, seat, kind, number, caller, cards)  # False: illegal, and counted
            shuffle_actions(state)
            while (status := carry_out(state)) != CYCLE_OVER:
                if status == AWAITING:  # a SCRIPTED caller, `state.event.other`, must answer
                    confirm(state, cards)  # 0 declines; False: illegal, and counted
                ...  # `state.event` says what happened, and who heard it
            end_cycle(state)
        end_round(state)
    scores[row] = state.score  # `play.tally_scores` and `play.score_rows` take an array of SCORE

A seat may know its own entries of `hands` and `open_until`, the `cycle`, the `dealer`, everyone's
`score.points`, and each event that has its bit in `hearers`, of whose cards it sees only its own.
"""
