"""A designer's game that has only `rules`. It shares its declarations with `custom`.

`lineup` names who plays, `playing` seats them, `side_games` are the experiments behind some
metrics, and `scoring` keeps the count. `survey` and `mistakes` find out what the file cannot say.
"""
