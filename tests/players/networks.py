"""A network trained on a plain function, with no scouting."""

from random import Random

from balance.players.learner.policy import NetworkPlayer
from balance.players.learner.training import trained


def train(game, choices, seed):
    return trained(game, choices, Random(seed), reads_log=False)


def seated(network, seat, rng):
    return NetworkPlayer(network, seat, seat, rng, list)
