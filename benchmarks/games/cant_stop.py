"""Can't Stop (Sid Sackson), for two. Pair four dice to climb columns, and stop before you bust."""

TITLE = "Can't Stop"
STRATEGIES = ["rule_of_28"]

HEIGHTS = {column: 13 - 2 * abs(7 - column) for column in range(2, 13)}


def rules(settings, table):
    camps, me = {seat: dict.fromkeys(HEIGHTS, 0) for seat in (1, 2)}, 1
    owners = {}
    while True:
        runners = {}
        while moves := legal_moves([table.roll(6) for _ in range(4)], runners, owners):
            view = view_of(camps[me], runners, owners, me)
            for column in table.choose(me, moves, **view):
                height = runners.get(column, camps[me][column]) + 1
                runners[column] = min(height, HEIGHTS[column])
            view = view_of(camps[me], runners, owners, me)
            if table.choose(me, ["roll", "stop"], **view) == "stop":
                camps[me] |= runners
                owners |= {at: me for at in runners if runners[at] == HEIGHTS[at]}
                break
        if [*owners.values()].count(me) >= 3:
            table.standings({seat: [*owners.values()].count(seat) for seat in camps})
            return {"winner": me}
        me = 3 - me


def legal_moves(dice, runners, owners):
    moves = set()
    for partner in 1, 2, 3:
        first = dice[0] + dice[partner]
        columns = sorted(each for each in (first, sum(dice) - first) if each not in owners)
        if len({*columns, *runners}) <= 3:
            moves.add(tuple(columns))
        else:
            moves |= {(each,) for each in columns if len({each, *runners}) <= 3}
    return sorted(moves - {()})


def view_of(camp, runners, owners, me):
    return {
        "gained": {column: runners[column] - camp[column] for column in runners},
        "at_risk": round(sum((runners[at] - camp[at]) / HEIGHTS[at] for at in runners), 1),
        "topped": sum(runners[at] == HEIGHTS[at] for at in runners),
        "mine": [*owners.values()].count(me),
        "theirs": [*owners.values()].count(3 - me),
    }


def rule_of_28(options, view, rng):
    """After Michael Keller's rule, without its terms for odd, even, high and low columns."""

    def worth(move):
        return sum(6 - abs(7 - at) for at in move) - 6 * len({*move} - {*view.gained})

    if "stop" not in options:
        return max(options, key=worth)
    points = sum((abs(7 - at) + 1) * (steps + 1) for at, steps in view.gained.items())
    is_safe = len(view.gained) < 3 and not view.topped
    return "stop" if view.topped or (points >= 28 and not is_safe) else "roll"
