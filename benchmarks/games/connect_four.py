"""Connect Four, on a bare board: the view is 42 squares, of which 1 is mine and 2 is theirs."""

TITLE = "Connect Four"
STRATEGIES = ["win_or_block"]

COLUMNS, ROWS = 7, 6
LINES = [
    {(column + step * across) * ROWS + row + step * up for step in range(4)}
    for column in range(COLUMNS)
    for row in range(ROWS)
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    if column + 3 * across < COLUMNS and 0 <= row + 3 * up < ROWS
]
PARTNERS = [[[*line - {at}] for line in LINES if at in line] for at in range(COLUMNS * ROWS)]


def rules(settings, table):
    boards, me = {seat: [0] * COLUMNS * ROWS for seat in (1, 2)}, 1
    while columns := [at for at in range(COLUMNS) if not boards[me][(at + 1) * ROWS - 1]]:
        square = lowest(boards[me], table.choose(me, columns, board=boards[me].copy()))
        boards[me][square], boards[3 - me][square] = 1, 2
        if makes_four(boards[me], square, 1):
            return {"winner": me}
        me = 3 - me
    return {"winner": None}


def lowest(board, column):
    return board.index(0, column * ROWS)


def makes_four(board, square, who):
    return any(board[a] == board[b] == board[c] == who for a, b, c in PARTNERS[square])


def win_or_block(options, view, rng):
    for who in 1, 2:
        for column in options:
            if makes_four(view.board, lowest(view.board, column), who):
                return column
    return rng.choice(options)
