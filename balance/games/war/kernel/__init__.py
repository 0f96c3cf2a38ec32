"""The compiled rules of War.

`state` lays out the state. `dealing`, `turns` and `pickups` are the rules, `loops` proves a game
endless, and `sprint` is a faster way through the common battles of two players, which `trail`
then scores. `games` plays whole games and sums them up.
"""
