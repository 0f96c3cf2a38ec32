"""A race. Its flaw: the goal is too far, so ten rounds end in a draw. Never co-operative."""

SETTINGS = {
    "goal": {"default": 60, "min": 10, "max": 60, "step": 5},
    "head_start": {"default": 0, "min": 0, "max": 5},
}
TARGETS = {"draw_rate": {"max": "10%"}, "seat_gap": {"max": "3%"}}
GAMES = 4000


def rules(settings, table):
    at = {1: 0, 2: settings.head_start}
    for turn in range(20):
        me = turn % 2 + 1
        at[me] += table.roll(6)
        if at[me] >= settings.goal:
            return {"winner": me, "turns": turn + 1}
    return {"winner": None, "turns": 20}
