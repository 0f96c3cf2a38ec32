"""The compiled rules of Pit.

`table` lays out the state and `cards` packs a hand into one number. `rounds` and `actions` are the
rules. `basic`, `collector` and `shark` (with its `memory`) are the built-in players, which
`players` seats. `games` plays whole games, and `stepwise` offers the same steps to Python:

    table = new_table(design)
    start_game(table, np.uint64(stream.key), index)
    while table.score.outcome == GOING:
        deal(table)
        while table.round_open:
            scripted = ask_built_ins(table)  # the SCRIPTED seats that are asked too
            for seat in ...:
                submit(table, seat, kind, number, caller, cards)  # False: illegal, and counted
            shuffle_actions(table)
            while (status := carry_out(table)) != CYCLE_OVER:
                if status == AWAITING:  # a SCRIPTED caller, `table.event.other`, must answer
                    confirm(table, cards)  # 0 declines; False: illegal, and counted
                ...  # `table.event` says what happened, and who heard it
            end_cycle(table)
        end_round(table)
    scores[row] = table.score  # `play.tally_scores` and `play.score_rows` take an array of SCORE

A seat may know its own entries of `hands` and `open_until`, the `cycle`, the `dealer`, everyone's
`score.points`, and each event that has its bit in `hearers`, of whose cards it sees only its own.
"""
