"""A designer's `rules` behind the Game interface."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from balance.base.errors import InputError, RunError
from balance.base.tables import Table
from balance.base.words import counted, listed
from balance.games.custom import scoring
from balance.games.custom.cell_settings import number_at
from balance.games.custom.design import CustomDesign
from balance.games.custom.game import CustomGame
from balance.games.custom.playing import Result
from balance.games.custom.sheets import text_left_behind, tuned_sheets, with_cells_as_numbers
from balance.games.rules import factions, probing
from balance.games.rules import scoring as own_scoring
from balance.games.rules.batches import BATCH_WITH_SEARCH, play_batch
from balance.games.rules.lineup import kinds_in, lineup_of, read_lineup
from balance.games.rules.playing import BLOCKS, SIMULATIONS_A_BLOCK, Setup
from balance.games.rules.side_games import SideGame, side_games_behind
from balance.games.rules.space import RulesSpace
from balance.games.rules.story import tell_game
from balance.games.rules.survey import MOST_NAMES, Survey, survey_players, take_survey
from balance.games.rules.usage import Usage
from balance.games.rules.views import rate_views
from balance.model.audit import DealResult, NamedChoice, Outline, Probe
from balance.model.game import Columns, Workload
from balance.model.players import LEARNER, RANDOM, SEARCH, Bout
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
OF_OPTIONS, OF_CARDS = {"pick_rate", "ban_cost"}, {"holder_win_rate"}
OF_RIVALS, OF_A_TEAM = {"seat_gap", "seat_win_rate"}, {"won_rate", "lost_rate"}
SURVEY = "survey"  # a part of the tally


@dataclass(frozen=True)
class RulesGame(CustomGame):
    asked: tuple[str, ...] = field(default=(), compare=False)  # metrics and families, by name
    survey: Survey | None = field(default=None, compare=False)
    focus: tuple[factions.Pairing, ...] = ()  # if any, only these are played and counted

    def asked_for(self, names: Collection[str]) -> "RulesGame":
        return replace(self, asked=tuple(names))

    def surveyed(
        self, design: CustomDesign, deadline: float | None = None, *others: CustomDesign
    ) -> "RulesGame":
        found = self.survey
        if found is None:
            setup = self._at_random(design)
            (found,) = in_workers(take_survey, [(setup,)], None, lookout=Lookout(deadline))
        calls = [(self._at_random(each), [RANDOM, *self._scouts(each, found)]) for each in others]
        if self.survey is None and (players := self._scouts(design, found)):
            calls.insert(0, (self._at_random(design), players))
        more = in_workers(survey_players, calls, None, lookout=Lookout(deadline)) if calls else ()
        return replace(self, survey=sum(more, found))

    def informed(self, design: CustomDesign, tally: Tally) -> "RulesGame":
        def outlook(game: RulesGame) -> object:
            kind = game._known.has_choices, game._known.has_losers, game.is_cooperative(design)
            return game._options, game._cards, kind

        wider = replace(self, survey=self._known + tally.parts.get(SURVEY, Survey()))
        return self if outlook(wider) == outlook(self) else wider

    def rehearse(self, design: CustomDesign) -> None:
        play_batch(self._at_random(design), range(1))

    def setup(self, design: CustomDesign, stream: Stream) -> Setup:
        has_rivals = bool(self.survey) and not self.is_cooperative(design)
        return Setup(self.script, self.declaration, design, stream, has_rivals)

    def parse(self, table: Table) -> CustomDesign:
        given = table.get("lineup", self.declaration.settings["lineup"].current)
        lineup = read_lineup(given, self.declaration.strategies, "design.lineup")
        table = with_cells_as_numbers(table, self.declaration.sheets, self.declaration.settings)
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
            table[name] = {}
        for key, value in design.entries:
            if at := number_at(key, self.declaration.sheets):
                row = table[at.sheet].setdefault(at.row, {})
                row[key.removeprefix(f"{at.sheet}.{at.row}.")] = value
        return table

    def space(self, design: CustomDesign, limits: SearchTables) -> RulesSpace:
        return RulesSpace(design, self.declaration.settings, limits, self.declaration.sheets)

    def sheets(self, design: CustomDesign) -> Mapping[str, TunedSheet]:
        return tuned_sheets(self.declaration.sheets, design)

    def warnings(self, design: CustomDesign) -> Sequence[str]:
        sheets = self.declaration.sheets
        notes = (f"{sheet.file}: {note}" for sheet in sheets.values() for note in sheet.notes)
        return [*notes, *text_left_behind(sheets, design)]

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
        """Where the games leave it open, the designer's targets tell what was meant."""
        known, of_rivals = self._known, bool(self._families & OF_RIVALS)
        if design["players"] == 1 or known.has_losers:
            return bool(design["players"] == 1)
        if known.has_shared_wins and (known.has_no_winner or not of_rivals):
            return True
        return bool(self.survey and self._families & OF_A_TEAM and not of_rivals)

    def side_games(self, design: CustomDesign) -> Sequence[SideGame]:
        options, strategies = self._options, self.declaration.strategies
        seats, cooperative = design["players"], self.is_cooperative(design)
        return side_games_behind(self.asked, options, strategies, seats, cooperative)

    def metrics(self, design: CustomDesign) -> Sequence[Metric]:
        seats, cooperative = design["players"], self.is_cooperative(design)
        found = scoring.own_metrics(design, self.declaration.figures)
        found += own_scoring.seat_metrics(seats, cooperative)
        if not self.survey:  # it may yet prove to be the other kind
            found += own_scoring.seat_metrics(seats, not cooperative)
        elif cooperative and "draw_rate" not in self.asked:  # stored experiments may have it
            found = [each for each in found if each.name != "draw_rate"]
        if self.factions:
            found += factions.faction_metrics(self.factions, seats, cooperative)
        found += own_scoring.option_metrics(self._options, self._cards)
        for side in self.side_games(design):
            found += side.metrics(seats)
        if SEARCH in kinds_in(lineup_of(design)):
            found.append(own_scoring.misfit_metric())
        return [
            own_scoring.where_offered(each)
            if each.name.family in OF_OPTIONS and each.name not in self.asked
            else each
            for each in map(allowing_for_groups, found)
        ]

    def workload(self, design: CustomDesign) -> Workload:
        usual, games = super().workload(design), self.declaration.games
        if self._learns(design):
            usual = replace(
                usual,
                batch_games=max(usual.batch_games, games // BATCHES_A_SIMULATION),
                most_games=BLOCKS * SIMULATIONS_A_BLOCK * games,
                default_trials=TRIALS_WITH_LEARNER,
            )
        if SEARCH not in kinds_in(lineup_of(design)):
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
        usage = Usage(played, self._options, self._cards, cooperative)

        def tally(places: Sequence[int]) -> Tally:
            parts: dict[str, Any] = {}
            fair = [] if self.focus else places  # games of chosen pairings would skew all else
            for number, side in enumerate(side_games):
                parts |= side.parts([sides[number][at] for at in fair])
            some, games = [played[at] for at in fair], [indices[at] for at in fair]
            results = [each.result for each in some]
            return Tally(
                len(places),
                {
                    **parts,
                    **factions.pairing_parts(self.factions, [played[at] for at in places]),
                    **factions.faction_parts(self.factions, some, seats, cooperative),
                    **scoring.tally_of(design, self.declaration.figures, results, games).parts,
                    **own_scoring.parts_of(some, seats),
                    **usage.parts(fair),
                },
            )

        whole = grouped(tally, self._groups(design, stream, indices))
        shown = Survey.of(played, with_names=bool(self._families & (OF_OPTIONS | OF_CARDS)))
        return Tally(whole.games, {**whole.parts, SURVEY: shown})

    def rows(self, design: CustomDesign, stream: Stream, games: range) -> Columns:
        played, _ = play_batch(self.setup(design, stream), games)
        results, figures = [each.result for each in played], self.declaration.figures
        return scoring.rows_of(figures, results, games, self.is_cooperative(design))

    def assumptions(self, design: CustomDesign) -> Sequence[str]:
        seats = Counter(lineup_of(design))
        players = listed([f"{count} × {name}" for name, count in seats.items()])
        training = (
            f"A learner has practised this design against itself for "
            f"{counted(design['learner_training'], 'choice')}. Intervals include the luck of that."
        )
        who = f"the players are {players}" if len(seats) > 1 else f"{min(seats)} plays every seat"
        who += ". Other players can give other figures"
        if not self.survey:
            who = f"where they leave a choice, {who}"
        elif not self.survey.has_choices:
            who = "they leave the players no choice"
        undecided = (
            "No game had both a winner and a loser. The seats are taken to be rivals, so those "
            "games are draws; if they are one team, give won_rate a target, and the seats none."
        )
        is_open = self.survey and not (self.survey.has_losers or self.is_cooperative(design))
        return [
            f"The rules are those of {self.script.name}, and {who}.",
            *([training] if self.survey and self._learns(design) else []),
            *([undecided] if is_open else []),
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
        game = self
        if isinstance(result, Result) and len(result.winners) in (0, design["players"]):
            with suppress(RunError):  # a game can be watched even if others fail
                game = self.surveyed(design)
            if game.setup(design, stream).has_rivals:
                result = result._replace(winners=())
        story = self._story(design, opening, "step", log, result, game.is_cooperative(design))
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
        asked = [name for name in self.asked if MetricName(name).family in OF_RIVALS | OF_A_TEAM]
        game = self.surveyed(design, deadline).asked_for(asked)
        return game, design.changed({"lineup": LEARNER})

    def is_challenged(self, design: CustomDesign) -> bool:
        return self._known.has_choices and set(lineup_of(design)) == {LEARNER}

    def measuring(self, options: Iterable[str]) -> "RulesGame":
        game = replace(self, survey=self._known + Survey(tuple(options)))
        game._refuse_too_many(game._known.options, "options")
        return game

    def outline(self, design: CustomDesign, deadline: float | None) -> Outline:
        setup, known = self._at_random(design), self._known
        ((choices, calls, secret),) = in_workers(
            probing.random_play, [(setup,)], None, lookout=Lookout(deadline)
        )
        return Outline(
            design["players"],
            self.is_cooperative(design),
            known.has_choices,
            secret,
            bool(self.factions),
            self.declaration.strategies,
            known.options,
            choices,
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

    @cached_property
    def _families(self) -> set[str]:
        return {MetricName(name).family for name in self.asked}

    @cached_property
    def _known(self) -> Survey:
        """Before a survey, the members that were asked for are taken on trust."""
        options, cards = self._asked_members(OF_OPTIONS), self._asked_members(OF_CARDS)
        return self.survey or Survey(options, (), cards, has_choices=True)

    @cached_property
    def _options(self) -> tuple[str, ...]:
        """Those that get metrics. Numbers are often many, so they do only for a target."""
        numbers = self._known.numbers if self._families & OF_OPTIONS else ()
        return self._measured(self._known.options + numbers, OF_OPTIONS, "options")

    @cached_property
    def _cards(self) -> tuple[str, ...]:
        return self._measured(self._known.cards, OF_CARDS, "cards")

    def _measured(self, names: tuple[str, ...], families: set[str], kind: str) -> tuple[str, ...]:
        names, asked = tuple(dict.fromkeys(names)), self._asked_members(families)
        if "*" in asked:
            self._refuse_too_many(names, kind)
        return names if len(names) <= MOST_NAMES else asked

    def _refuse_too_many(self, names: Collection[str], kind: str) -> None:
        if len(names) > MOST_NAMES:
            problem = (
                f"its games have more than {MOST_NAMES:,} different {kind}, too many to measure "
                'each. Put what varies in a tuple, such as ("bid", 3): its numbers are left out'
            )
            raise InputError(problem, source=self.script.path)

    def _asked_members(self, families: set[str]) -> tuple[str, ...]:
        names = (name for name in map(MetricName, self.asked) if name.family in families)
        return tuple(dict.fromkeys(name.member for name in names if name.member))

    def _scouts(self, design: CustomDesign, found: Survey) -> list[str]:
        """The players whose games may show what random play did not."""
        seated, strategies = kinds_in(lineup_of(design)), self.declaration.strategies
        wants_names = bool(self._families & (OF_OPTIONS | OF_CARDS))
        is_open = design["players"] > 1 and not found.has_losers and not found.has_shared_wins
        players = [name for name in strategies if wants_names or is_open or name in seated]
        learner = [LEARNER] if wants_names and seated & {LEARNER, SEARCH} else []
        return [*players, *learner] if found.has_choices else []

    def _at_random(self, design: CustomDesign) -> Setup:
        return self.setup(design.changed({"lineup": RANDOM}), Stream(0))

    def _learns(self, design: CustomDesign) -> bool:
        others = (name for side in self.side_games(design) for name in side.players)
        return self._known.has_choices and LEARNER in kinds_in([*lineup_of(design), *others])

    def _indices(self, games: range) -> Sequence[int]:
        return factions.duels_of(self.factions, self.focus, games) if self.focus else games

    def _groups(
        self, design: CustomDesign, stream: Stream, games: Sequence[int]
    ) -> list[int | None]:
        """The policy behind each game, if there is one."""
        setup, learns = self.setup(design, stream), self._learns(design)
        return [setup.policy_number(index) if learns else None for index in games]
