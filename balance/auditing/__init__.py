"""Experiments on a game with choices: the challenge before a verdict, and the audit."""
