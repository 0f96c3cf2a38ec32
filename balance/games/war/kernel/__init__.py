"""The compiled rules of War.

`state` lays out the state. `dealing`, `turns` and `pickups` are the rules, `loops` proves a game
endless, and `games` plays whole games and sums them up. There are two faster ways through common
battles: `melee` for three players or more, and for two `sprint`, which `trail` then scores.
"""
