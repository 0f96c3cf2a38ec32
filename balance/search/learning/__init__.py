"""A model of any game, learnt from the trials, and Thompson sampling on it.

`responses` says what is modelled, `terms` what it may depend on, and `regression` fits that.
`model` joins them, `annealing` searches one draw of it, and `effects` reads it for the report.
"""
