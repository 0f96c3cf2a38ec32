"""The processor time to win 80% at Dominion against Big Money: the network, and MaskablePPO.

Both learn by self-play from the same rules and view, on one core. The peer has sb3-contrib's
defaults, but for the discount and lambda, which are ours, and a little entropy.
"""

import sys
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from balance.games.own.bound_rules import BoundRules
from balance.players.learner.policy import Policy
from balance.players.learner.training import trained
from balance.table.names import name_of
from balance.table.table import Table
from benchmarks.learner import GAMES, against, setup_of
from benchmarks.timing import show

GOAL, GAMES_TO_TELL, STEPS_BETWEEN_TESTS = 80, 200, 40_960
PATIENCE = 10  # times our own time
KINDS = ["buy", "play", "trash", "discard", "chancellor"]
SCALES = {"provinces_left": 8, "coins": 8, "actions": 2, "turn": 20, "money": 30, "lead": 20}
SCALES |= {"curses_left": 10, "terminals": 4}


def run(peers: Sequence[Path]) -> None:
    sys.path += map(str, peers)
    what, game = f"Time to {GOAL}% ÷ MaskablePPO's", BoundRules(setup_of(GAMES / "dominion.py"), 0)
    try:
        peer = _Peer(game)
    except ImportError:
        show(what, "skipped", "at most 0.2", "give sb3-contrib and greenlet with --python-peers")
        return
    trained(game, 1_000, Random(0), reads_log=False)  # which compiles it
    for choices in 125_000, 250_000, 500_000:
        started = time.process_time()
        policy = Policy(trained(game, choices, Random(0), reads_log=False))
        ours = time.process_time() - started
        if (our_wins := against("big_money", GAMES_TO_TELL, game, policy)) >= GOAL:
            break
    show("Choices trained a second", f"{choices / ours:,.0f}", "", f"it wins {our_wins:.0f}%")
    theirs, wins = 0.0, 0.0
    while wins < GOAL and theirs < PATIENCE * ours:
        theirs += peer.seconds_to_learn(STEPS_BETWEEN_TESTS)
        wins = against("big_money", GAMES_TO_TELL, game, peer)
    detail = f"{ours:.0f} s; after {theirs:.0f} s the peer wins {wins:.0f}%"
    show(what, f"{'under ' * (wins < GOAL)}{ours / theirs:.2f}", "at most 0.2", detail)


class _Peer:
    """Plays by a copy of the model in numpy, so that the other seat costs it little time."""

    reads_log = False

    def __init__(self, game: BoundRules) -> None:
        import_module("torch").set_num_threads(1)
        self.cards = list(game.settings().cards)
        names = [
            f"{verb}{card}" for verb in ("", "play.", "trash.", "discard.") for card in self.cards
        ]
        names += ["pass", "end", "stop", "reshuffle", "leave"]
        self.actions, self._noise = {n: at for at, n in enumerate(names)}, np.random.default_rng(0)
        ppo, world = import_module("sb3_contrib").MaskablePPO, _environment(game, self)
        self._model = ppo("MlpPolicy", world, gamma=1, gae_lambda=0.98, ent_coef=0.01, seed=0)
        self._copy()

    def seconds_to_learn(self, steps: int) -> float:
        started = time.process_time()
        for _ in range(steps // self._model.n_steps):
            self._model.learn(self._model.n_steps, reset_num_timesteps=False)
            self._copy()
        return time.process_time() - started

    def observed(self, view: Any) -> Any:
        numbers = [view.get(name, 0) / scale for name, scale in SCALES.items()]
        owned = [view.get("owned", {}).get(card, 0) / 3 for card in self.cards]
        return np.array([*(view.get("kind") == e for e in KINDS), *numbers, *owned], np.float32)

    def take_seat(self, *_: object) -> "_Peer":
        return self

    def choose(self, options: Sequence[Any], view: Any) -> Any:
        values = self.observed(view)
        for weights, bias in self._layers:
            values = np.tanh(scores := weights @ values + bias)
        offered = scores[[self.actions[name_of(each)] for each in options]]
        return options[np.argmax(offered + self._noise.gumbel(size=len(options)))]

    def _copy(self) -> None:
        policy = self._model.policy
        layers = [*policy.mlp_extractor.policy_net[::2], policy.action_net]
        self._layers = [[at.detach().numpy().copy() for at in (e.weight, e.bias)] for e in layers]


def _environment(game: BoundRules, peer: _Peer) -> Any:
    gym, greenlet, rng = import_module("gymnasium"), import_module("greenlet").greenlet, Random(0)

    class Dominion(gym.Env):
        """The rules run in a greenlet, which hands each of one seat's choices back."""

        action_space = gym.spaces.Discrete(len(peer.actions))
        observation_space = gym.spaces.Box(-np.inf, np.inf, peer.observed({}).shape)

        def reset(self, **_: object) -> tuple[Any, dict[str, Any]]:
            self._seat = rng.choice([1, 2])
            players = [self, peer] if self._seat == 1 else [peer, self]
            self._game = greenlet(lambda: game.winners(Table(players, rng)))
            return self._game.switch(), {}

        def choose(self, options: Sequence[Any], view: Any) -> Any:
            self._offered = {peer.actions[name_of(each)]: each for each in options}
            return self._game.parent.switch(peer.observed(view))

        def action_masks(self) -> list[bool]:
            return [at in self._offered for at in range(len(peer.actions))]

        def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
            found = self._game.switch(self._offered[int(action)])
            if not self._game.dead:
                return found, 0, False, False, {}
            return peer.observed({}), 2 * (self._seat in found) - bool(found), True, False, {}

    return Dominion()
