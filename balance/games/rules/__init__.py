"""A designer's game that has only `rules`. It shares its declarations with `custom`.

`lineup` names who plays, `playing` seats them, and `batches` plays many games. `side_games` are the
experiments behind some metrics, and `probing` those of an audit. `scoring`, `usage` and `factions`
keep the count. `survey` and `mistakes` find out what the file cannot say.
"""
