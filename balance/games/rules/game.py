"""A designer's `rules` behind the Game interface."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.base.errors import InputError
from balance.base.tables import Table
from balance.base.words import counted, listed
from balance.games.custom import scoring
from balance.games.custom.design import CustomDesign
from balance.games.custom.game import CustomGame
from balance.games.custom.sheets import refuse_untuned_cells, tuned_sheets
from balance.games.rules import factions, probing
from balance.games.rules import scoring as own_scoring
from balance.games.rules.batches import BATCH_WITH_SEARCH, play_batch
from balance.games.rules.lineup import has_search, lineup_of, read_lineup
from balance.games.rules.playing import BLOCKS, SIMULATIONS_A_BLOCK, Setup
from balance.games.rules.side_games import SideGame, side_games_behind
from balance.games.rules.space import RulesSpace
from balance.games.rules.story import tell_game
from balance.games.rules.survey import Survey, take_survey
from balance.games.rules.usage import Usage
from balance.games.rules.views import rate_views
from balance.model.audit import DealResult, NamedChoice, Outline, Probe
from balance.model.game import Columns, Workload
from balance.model.players import LEARNER, RANDOM, Bout
from balance.model.replay import NamedHands, Story
from balance.model.views import View
from balance.sheets.card_sheet import TunedSheet
from balance.space.limits import SearchTables
from balance.stats.groups import allowing_for_groups, grouped
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target
from balance.workers.lookout import Lookout
from balance.workers.pool import in_worker, in_workers

BATCHES_A_SIMULATION = 40
SLOWER_WITH_SEARCH, FEWEST_GAMES_WITH_SEARCH = 50, 100
TRIALS_WITH_LEARNER = 100
# Families whose members only a survey can name.
OPEN_FAMILIES = ("pick_rate", "ban_cost", "holder_win_rate")


@dataclass(frozen=True)
class RulesGame(CustomGame):
    asked: tuple[str, ...] = field(default=(), compare=False)  # metrics and families, by name
    survey: Survey | None = field(default=None, compare=False)
    focus: tuple[factions.Pairing, ...] = ()  # if any, only these are played and counted

    def asked_for(self, names: Collection[str]) -> "RulesGame":
        return replace(self, asked=tuple(names))

    def surveyed(self, design: CustomDesign, deadline: float | None = None) -> "RulesGame":
        if self.survey:
            return self
        setup = self._at_random(design)
        (survey,) = in_workers(take_survey, [(setup,)], None, lookout=Lookout(deadline))
        return replace(self, survey=survey)

    def rehearse(self, design: CustomDesign) -> None:
        play_batch(self._at_random(design), range(1))

    def setup(self, design: CustomDesign, stream: Stream) -> Setup:
        return Setup(self.script, self.declaration, design, stream)

    def parse(self, table: Table) -> CustomDesign:
        given = table.get("lineup", self.declaration.settings["lineup"].current)
        lineup = read_lineup(given, self.declaration.strategies, "design.lineup")
        refuse_untuned_cells(table, self.declaration.sheets, self.declaration.settings)
        design = super().parse({**table, "lineup": lineup})
        if (names := lineup.count(",") + 1) not in (1, design["players"]):
            seats = counted(design["players"], "seat")
            problem = f"needs one name for all, or one for each of the {seats}, not {names}"
            raise InputError(problem, "design.lineup")
        if 0 < len(self.factions) < design["players"]:
            problem = f"each seat needs a faction of its own, and there are {len(self.factions)}"
            raise InputError(problem, "design.players")
        return design

    def dump(self, design: CustomDesign) -> Table:
        by_seat = "," in design["lineup"]
        table = {
            **super().dump(design),
            "lineup": lineup_of(design) if by_seat else design["lineup"],
        }
        for name in self.declaration.sheets.keys() & table.keys():
            cells, table[name] = table[name], {}
            for key, value in cells.items():
                row, _, attribute = key.rpartition(".")
                table[name].setdefault(row, {})[attribute] = value
        return table

    def space(self, design: CustomDesign, limits: SearchTables) -> RulesSpace:
        return RulesSpace(design, self.declaration.settings, limits)

    def sheets(self, design: CustomDesign) -> Mapping[str, TunedSheet]:
        return tuned_sheets(self.declaration.sheets, design)

    def warnings(self, design: CustomDesign) -> Sequence[str]:
        sheets = self.declaration.sheets.values()
        return [f"{sheet.file}: {note}" for sheet in sheets for note in sheet.notes]

    @property
    def factions(self) -> list[str]:
        sheet = self.declaration.factions
        return list(self.declaration.sheets[sheet].rows) if sheet else []

    def focused(
        self, design: CustomDesign, undecided: Sequence[Target], tally: Tally, alpha: float
    ) -> "RulesGame":
        if design["players"] != 2 or not self.factions:
            return self
        doubts = factions.in_doubt(self.factions, self.metrics(design), undecided, tally, alpha)
        return replace(self, focus=tuple(doubts or ()))

    def is_cooperative(self, design: CustomDesign) -> bool:
        return design["players"] == 1 or self._known.cooperative

    def side_games(self, design: CustomDesign) -> Sequence[SideGame]:
        options, strategies = self._known.options, self.declaration.strategies
        seats, cooperative = design["players"], self.is_cooperative(design)
        return side_games_behind(self.asked, options, strategies, seats, cooperative)

    def metrics(self, design: CustomDesign) -> Sequence[Metric]:
        seats, cooperative = design["players"], self.is_cooperative(design)
        found = scoring.own_metrics(design, self.declaration.figures)
        found += own_scoring.seat_metrics(seats, cooperative)
        if not cooperative and not self.survey:  # it may yet prove to be
            found += own_scoring.seat_metrics(seats, cooperative=True)
        if self.factions:
            found += factions.faction_metrics(self.factions, seats, cooperative)
        found += own_scoring.option_metrics(self._known)
        for side in self.side_games(design):
            found += side.metrics(seats)
        if has_search(lineup_of(design)):
            found.append(own_scoring.misfit_metric())
        return [allowing_for_groups(metric) for metric in found]

    def workload(self, design: CustomDesign) -> Workload:
        usual, games = super().workload(design), self.declaration.games
        if self._learns(design):
            usual = replace(
                usual,
                batch_games=max(usual.batch_games, games // BATCHES_A_SIMULATION),
                most_games=BLOCKS * SIMULATIONS_A_BLOCK * games,
                default_trials=TRIALS_WITH_LEARNER,
            )
        if not has_search(lineup_of(design)):
            return usual
        fewer = max(games // SLOWER_WITH_SEARCH, FEWEST_GAMES_WITH_SEARCH)
        most = usual.most_games * fewer // games
        return Workload(True, BATCH_WITH_SEARCH, fewer, most, TRIALS_WITH_LEARNER)

    def preparations(
        self, design: CustomDesign, stream: Stream, games: range
    ) -> Sequence[Callable[[], Any]]:
        if not self._learns(design):
            return ()
        setup = self.setup(design, stream)
        indices = self._indices(games) if self.focus else setup.sample_with_every_policy(games)
        return list(dict.fromkeys(map(setup.training, indices)))

    def play(self, design: CustomDesign, stream: Stream, games: range) -> Tally:
        indices, side_games = self._indices(games), self.side_games(design)
        setup = self.setup(design, stream)
        played, sides = play_batch(setup, indices, () if self.focus else side_games)
        seats, cooperative = design["players"], self.is_cooperative(design)
        side_names = [
            each.name for side in side_games for each in side.metrics(seats) if not each.parts
        ]
        usage = Usage(played, self._known, cooperative)

        def tally(places: Sequence[int]) -> Tally:
            parts = factions.pairing_parts(self.factions, [played[at] for at in places])
            fair = [] if self.focus else places  # games of chosen pairings would skew all else
            some, shares = [played[at] for at in fair], [sides[at] for at in fair]
            results, games = [each.result for each in some], [indices[at] for at in fair]
            return Tally(
                len(places),
                {
                    **parts,
                    **factions.faction_parts(self.factions, some, seats, cooperative),
                    **scoring.tally_of(design, self.declaration.figures, results, games).parts,
                    **own_scoring.parts_of(some, shares, side_names, seats),
                    **usage.parts(fair),
                },
            )

        return grouped(tally, self._groups(design, stream, indices))

    def rows(self, design: CustomDesign, stream: Stream, games: range) -> Columns:
        played, _ = play_batch(self.setup(design, stream), games)
        return scoring.rows_of(self.declaration.figures, [each.result for each in played], games)

    def assumptions(self, design: CustomDesign) -> Sequence[str]:
        seats = Counter(lineup_of(design))
        players = listed([f"{count} × {name}" for name, count in seats.items()])
        training = (
            f"A learner has practised this design against itself for "
            f"{counted(design['learner_training'], 'choice')}. Intervals include the luck of that."
        )
        who = f"the players are {players}" if len(seats) > 1 else f"{min(seats)} plays every seat"
        who += ". Other players can give other figures"
        return [
            f"The rules are those of {self.script.name}, and "
            f"{who if self._known.has_choices else 'they leave the players no choice'}.",
            *([training] if self._learns(design) else []),
            *super().assumptions(design)[1:],
        ]

    def views(
        self, design: CustomDesign, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
    ) -> Sequence[View]:
        rates = rate_views(estimates, design["players"], self.is_cooperative(design), self.factions)
        return [self._length_view(design, tally), *rates]

    def replay(
        self, design: CustomDesign, stream: Stream, index: int, hands: NamedHands | None
    ) -> Story:
        self._refuse_hands(hands)
        return self.replay_for(design, stream, index, None)

    def replay_for(
        self, design: CustomDesign, stream: Stream, index: int, seat: int | None
    ) -> Story:
        if seat is not None and seat > design["players"]:
            raise InputError(
                f"this design has {counted(design['players'], 'seat')}, so no seat {seat}"
            )
        log, result = in_worker(tell_game, self.setup(design, stream), index, seat)
        opening = [
            f"Seat {at} is played by {name}." for at, name in enumerate(lineup_of(design), 1)
        ]
        if seat:
            opening.append(f"This is what seat {seat} saw.")
        story = self._story(design, opening, "step", log, result, self.is_cooperative(design))
        if seat:  # the designer's own figures may be about what it never saw
            return replace(story, facts={**story.facts, "figures": {}}, ending=story.ending[:1])
        return story

    def lineup(self, design: CustomDesign) -> Sequence[str]:
        return lineup_of(design)

    def seated(self, design: CustomDesign, players: Sequence[str]) -> CustomDesign:
        seats = design["players"]
        read_lineup(list(players), self.declaration.strategies, "")
        if len(players) > seats:
            problem = f"this design has {counted(seats, 'seat')}, and {len(players)} were named"
            raise InputError(f"{problem}. Name fewer, or add --set players={len(players)}")
        names = [*players, *[RANDOM] * (seats - 1)] if len(players) == 1 else players
        return design.changed({"lineup": ",".join(names[at % len(names)] for at in range(seats))})

    def turned(self, design: CustomDesign, seats: int) -> CustomDesign:
        names = lineup_of(design)
        return design.changed({"lineup": ",".join(names[-seats:] + names[:-seats])})

    def bouts(self, design: CustomDesign, stream: Stream, games: range) -> Sequence[Bout]:
        played, _ = play_batch(self.setup(design, stream), games)
        bouts = []
        for each, group in zip(played, self._groups(design, stream, games), strict=True):
            seats = [seat - 1 for seat in each.result.winners]
            first = seats[0] if seats else None
            bouts.append(Bout(first, allies=seats[1:], group=group, misfits=each.misfits))
        return bouts

    def for_audit(
        self, design: CustomDesign, deadline: float | None
    ) -> tuple["RulesGame", CustomDesign]:
        game = replace(self, asked=(), survey=None).surveyed(design, deadline)
        return game, design.changed({"lineup": LEARNER})

    def measuring(self, options: Iterable[str]) -> "RulesGame":
        known = tuple(dict.fromkeys([*self._known.options, *options]))
        return replace(self, survey=replace(self._known, options=known))

    def outline(self, design: CustomDesign, deadline: float | None) -> Outline:
        setup, known = self._at_random(design), self._known
        ((calls, secret),) = in_workers(
            probing.random_play, [(setup,)], None, lookout=Lookout(deadline)
        )
        return Outline(
            design["players"],
            self.is_cooperative(design),
            known.has_choices,
            secret,
            self.declaration.strategies,
            known.choices_a_game,
            calls,
        )

    def offers(self, design: CustomDesign, stream: Stream, games: range) -> Counter[NamedChoice]:
        return probing.offers(self.setup(design, stream), games)

    def probe(
        self, plan: Mapping[Probe, range], design: CustomDesign, stream: Stream, games: range
    ) -> Mapping[Probe, Sequence[DealResult]]:
        return probing.probe(self.setup(design, stream), self.is_cooperative(design), plan, games)

    def leaks(self, design: CustomDesign, stream: Stream, games: range) -> Sequence[str]:
        return probing.leaks(self.setup(design, stream), games)

    @property
    def _known(self) -> Survey:
        """Before a survey, the members that were asked for are taken on trust."""
        if self.survey:
            return self.survey
        names = [MetricName(name) for name in self.asked]
        members = {
            family: [each.member for each in names if each.family == family and each.member]
            for family in OPEN_FAMILIES
        }
        options = dict.fromkeys([*members["pick_rate"], *members["ban_cost"]])
        return Survey(tuple(options), tuple(members["holder_win_rate"]))

    def _at_random(self, design: CustomDesign) -> Setup:
        return self.setup(design.changed({"lineup": RANDOM}), Stream(0))

    def _learns(self, design: CustomDesign) -> bool:
        others = (name for side in self.side_games(design) for name in side.players)
        return self._known.has_choices and (LEARNER in lineup_of(design) or LEARNER in others)

    def _indices(self, games: range) -> Sequence[int]:
        return factions.duels_of(self.factions, self.focus, games) if self.focus else games

    def _groups(
        self, design: CustomDesign, stream: Stream, games: Sequence[int]
    ) -> list[int | None]:
        """The policy behind each game, if there is one."""
        setup, learns = self.setup(design, stream), self._learns(design)
        return [setup.policy_number(index) if learns else None for index in games]
