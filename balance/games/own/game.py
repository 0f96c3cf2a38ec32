"""A designer's file behind the Game interface."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from balance.base.errors import InputError, RunError
from balance.base.tables import TomlTable
from balance.base.words import counted, listed
from balance.games.own.batches import SLOW_BATCH, played_batch
from balance.games.own.dealing import Dealer, Played
from balance.games.own.file import design as tables
from balance.games.own.file.cell_settings import number_at
from balance.games.own.file.declaration import Declaration
from balance.games.own.file.design import OwnDesign
from balance.games.own.file.preset import preset_text
from balance.games.own.file.settings import BUILT_IN_SETTINGS
from balance.games.own.file.sheet_space import SheetSpace
from balance.games.own.file.sheets import text_left_behind, tuned_sheets, with_cells_as_numbers
from balance.games.own.file.space import OwnSpace
from balance.games.own.lineup import bans_in, kinds_in, lineup_of, read_lineup
from balance.games.own.measures import MEASURES, factions
from balance.games.own.measures.measure import OF_CARDS, OF_OPTIONS, Estimates, Measure, Subject
from balance.games.own.measures.outcomes import rows_of
from balance.games.own.results import Result, Stopped
from balance.games.own.settings_read import settings_read
from balance.games.own.setup import BLOCKS, SIMULATIONS_A_BLOCK, Setup
from balance.games.own.story import story_of, tell_game
from balance.games.own.survey import Survey, survey_players, take_survey
from balance.games.own.training import Training
from balance.model.game import Columns, Game, GameInfo, Workload
from balance.model.players import LEARNER, MISFITS, RANDOM, Bout, Players
from balance.model.replay import NamedHands, Story
from balance.model.views import View
from balance.sheets.cards.sheet import TunedSheet
from balance.space.limits import SearchTables
from balance.stats.groups import allowing_for_groups, grouped
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target
from balance.table.names import EVERY
from balance.workers.kept import Job
from balance.workers.pool import in_worker, in_workers
from balance.workers.scripts import Script
from balance.workers.watchdog import Watchdog

RULES_VERSION = 1  # of how a file's games are seeded and scored
BATCHES_A_SIMULATION, BATCHES_WITH_POLICIES, SMALLEST_BATCH = 100, 40, 25
SIMULATIONS_TO_CONFIRM, FEWEST_SLOW_GAMES, SLOW_TRIALS = 50, 100, 100
SURVEY = "survey"  # a part of the tally
NO_CONTEST_YET = (
    "No game had both a winner and a loser. The seats are taken to be rivals, so those games are "
    "draws; if they are one team, give won_rate a target, and the seats none."
)


@dataclass(frozen=True)
class OwnGame(Game[OwnDesign]):
    script: Script
    declaration: Declaration = field(compare=False)
    asked: tuple[str, ...] = field(default=(), compare=False)  # metrics and families, by name
    survey: Survey | None = field(default=None, compare=False)
    focus: tuple[factions.Pairing, ...] = ()  # if any, only these are played and counted
    bans: tuple[str, ...] = field(default=(), compare=False)  # options, besides those asked about
    measures: Sequence[Measure] = field(default_factory=lambda: [*MEASURES], compare=False)

    @property
    def info(self) -> GameInfo:  # type: ignore[override]
        script, declared = self.script, self.declaration
        facts = script.path, declared.has_targets, declared.has_rules
        return GameInfo(script.name, declared.title, RULES_VERSION, *facts)

    def preset(self) -> str:
        return preset_text(self.script.path, self.declaration)

    def parse(self, table: TomlTable) -> OwnDesign:
        given = table.get("lineup", self.declaration.settings["lineup"].current)
        lineup = read_lineup(given, self.declaration.players, "design.lineup")
        table = with_cells_as_numbers(table, self.declaration.sheets, self.declaration.settings)
        design = tables.parse({**table, "lineup": lineup}, self.declaration.settings)
        if (names := lineup.count(",") + 1) not in (1, design["players"]):
            seats = counted(design["players"], "seat")
            problem = f"needs one name for all, or one for each of the {seats}, not {names}"
            raise InputError(problem, "design.lineup")
        if 0 < (factions := len(self.subject(design).factions)) < design["players"]:
            problem = f"each seat needs a faction of its own, and there are {factions}"
            raise InputError(problem, "design.players")
        return design

    def dump(self, design: OwnDesign) -> TomlTable:
        by_seat = "," in design["lineup"]
        table = {
            **tables.dump(design),
            "lineup": lineup_of(design) if by_seat else design["lineup"],
        }
        for name in self.declaration.sheets.keys() & table.keys():
            table[name] = {}
        for key, value in design.entries:
            if at := number_at(key, self.declaration.sheets):
                row = table[at.sheet].setdefault(at.row, {})
                row[key.removeprefix(f"{at.sheet}.{at.row}.")] = value
        return table

    def space(self, design: OwnDesign, limits: SearchTables) -> OwnSpace:
        return SheetSpace(design, self.declaration.settings, limits, self.declaration.sheets)

    def sheets(self, design: OwnDesign) -> Mapping[str, TunedSheet]:
        return tuned_sheets(self.declaration.sheets, design)

    def warnings(self, design: OwnDesign) -> Sequence[str]:
        sheets = self.declaration.sheets
        notes = (f"{sheet.file}: {note}" for sheet in sheets.values() for note in sheet.notes)
        decks = self.declaration.decks
        of_decks = [f"{decks.file}: {note}" for note in decks.lists.notes] if decks else []
        return [*notes, *of_decks, *text_left_behind(sheets, design)]

    def amend(self, table: TomlTable, key: str, value: object) -> TomlTable:
        return tables.amend(table, key, value)

    def scripts(self, design: OwnDesign) -> Sequence[Script]:
        return [self.script]

    def subject(self, design: OwnDesign) -> Subject:
        return Subject(self.declaration, design, self.asked, self.survey)

    def setup(self, design: OwnDesign, stream: Stream) -> Setup:
        subject = self.subject(design)
        has_rivals = bool(self.survey) and not subject.cooperative
        seated = bans_in(lineup_of(design)) if subject.kinds else ()
        bans = {*self.bans, *subject.asked_members({"ban_cost"}), *seated}
        own = (EVERY,) if EVERY in bans else tuple(sorted(bans))
        return Setup(self.script, self.declaration, design, stream, has_rivals, own)

    def at_random(self, design: OwnDesign) -> Setup:
        return self.setup(design.changed({"lineup": RANDOM}), Stream(0))

    def asked_for(self, names: Collection[str]) -> Self:
        return replace(self, asked=tuple(names))

    def surveyed(
        self, design: OwnDesign, deadline: float | None = None, *others: OwnDesign
    ) -> Self:
        found = self.survey
        if found is None:
            setup = self.at_random(design)
            (found,) = in_workers(take_survey, [(setup,)], None, watchdog=Watchdog(deadline))
        calls = [(self.at_random(each), [RANDOM, *self._scouts(each, found)]) for each in others]
        if self.survey is None and (players := self._scouts(design, found)):
            calls.insert(0, (self.at_random(design), players))
        more = in_workers(survey_players, calls, None, watchdog=Watchdog(deadline)) if calls else ()
        return replace(self, survey=sum(more, found))

    def unread(
        self, designs: Sequence[OwnDesign], keys: Collection[str]
    ) -> Sequence[Collection[str]]:
        """Games can miss a rare read, so a setting must be read elsewhere, or be a spare member."""
        if not self.declaration.has_rules:
            return super().unread(designs, keys)
        reads = list(in_workers(settings_read, [(self.at_random(each),) for each in designs], None))
        keys = [key for key in keys if not number_at(key, self.declaration.sheets)]
        anywhere = set[str]().union(*reads) - BUILT_IN_SETTINGS.keys()
        return [{key for key in keys if key.partition(".")[0] in anywhere} - own for own in reads]

    def informed(self, design: OwnDesign, tally: Tally) -> Self:
        def outlook(subject: Subject) -> object:
            names = [
                metric.name for at in self._measures(subject) for metric in at.metrics(subject)
            ]
            return names, subject.known.has_choices, subject.known.has_losers

        before = self.subject(design)
        wider = replace(self, survey=before.known + tally.parts.get(SURVEY, Survey()))
        return self if outlook(wider.subject(design)) == outlook(before) else wider

    def counts_all_of(self, wider: Game[OwnDesign]) -> bool:
        known = wider.survey if isinstance(wider, OwnGame) else None
        return bool(self.survey and known and self.survey + known.names == known)

    def focused(
        self, design: OwnDesign, undecided: Sequence[Target], tally: Tally, alpha: float
    ) -> Self:
        if design["players"] != 2 or not (names := self.subject(design).factions):
            return self
        doubts = factions.in_doubt(names, self.metrics(design), undecided, tally, alpha)
        return replace(self, focus=tuple(doubts or ()))

    def metrics(self, design: OwnDesign) -> Sequence[Metric]:
        subject = self.subject(design)
        by_name: dict[str, Metric] = {}
        for metric in (at for each in self._measures(subject) for at in each.metrics(subject)):
            by_name.setdefault(metric.name, metric)  # the designer's own figures come first
        found = list(by_name.values())
        return list(map(allowing_for_groups, found)) if self._trained(subject) else found

    def workload(self, design: OwnDesign) -> Workload:
        subject, games = self.subject(design), self.declaration.games
        batch = max(games // BATCHES_A_SIMULATION, SMALLEST_BATCH)
        usual = Workload(True, batch, games, games * SIMULATIONS_TO_CONFIRM)
        if self._trained(subject):
            batch, most = games // BATCHES_WITH_POLICIES, BLOCKS * SIMULATIONS_A_BLOCK * games
            usual = Workload(True, max(batch, SMALLEST_BATCH), games, most, SLOW_TRIALS)
        slowdown = max((kind.slowdown for kind in subject.kinds.values()), default=1)
        if slowdown == 1:
            return usual
        fewer = max(games // slowdown, FEWEST_SLOW_GAMES)
        return Workload(True, SLOW_BATCH, fewer, usual.most_games * fewer // games, SLOW_TRIALS)

    def preparations(self, design: OwnDesign, stream: Stream, games: range) -> Sequence[Job]:
        subject, setup = self.subject(design), self.setup(design, stream)
        jobs = [job for each in self._measures(subject) for job in each.jobs(subject, setup)]
        if not (kinds := self._trained(subject)):
            return jobs
        some = (
            self._indices(subject, games) if self.focus else setup.sample_with_every_policy(games)
        )
        firsts = {setup.policy_number(at): at for at in reversed(some)}
        jobs += [
            Training.of_policy(setup, kind, at) for kind in kinds for at in sorted(firsts.values())
        ]
        return jobs + [job for kind in kinds for job in Training.for_bans(setup, kind, games.start)]

    def batch(
        self, setup: Setup, games: Sequence[int]
    ) -> AbstractContextManager[tuple[list[Played], Dealer]]:
        return played_batch(setup, games)

    def play_once(self, design: OwnDesign) -> None:
        self.rows(design.changed({"lineup": RANDOM}), Stream(0), range(1))

    def play(self, design: OwnDesign, stream: Stream, games: range) -> Tally:
        subject, setup = self.subject(design), self.setup(design, stream)
        indices = self._indices(subject, games)
        with self.batch(setup, indices) as (played, dealer):
            has_names = subject.asks_about(OF_OPTIONS | OF_CARDS)
            shown = Survey.of(played, subject.seats, with_names=has_names)
            subject = replace(subject, survey=subject.known + shown.names) if has_names else subject
            readings = [
                (each, each.read(subject, played if is_fair else [], dealer))
                for each in self._measures(subject)
                for is_fair in [each.counts_chosen_pairings or not self.focus]
            ]

        def tally(places: Sequence[int]) -> Tally:
            parts: dict[str, Any] = {}
            for measure, read in reversed(readings):  # so the designer's own figures stand
                parts |= measure.parts(subject, [read[at] for at in places] if read else [])
            return Tally(len(places), parts)

        if self._trained(subject):
            whole = grouped(tally, list(map(setup.policy_number, indices)))
        else:
            whole = tally(range(len(indices)))
        return Tally(whole.games, {**whole.parts, SURVEY: shown})

    def rows(self, design: OwnDesign, stream: Stream, games: range) -> Columns:
        with self.batch(self.setup(design, stream), games) as (played, _):
            results = [each.result for each in played]
        return rows_of(self.declaration.figures, results, games, self.subject(design).cooperative)

    def views(
        self, design: OwnDesign, tally: Tally, estimates: Estimates, stream: Stream
    ) -> Sequence[View]:
        subject = self.subject(design)
        measures = self._measures(subject)
        return [chart for each in measures for chart in each.charts(subject, tally, estimates)]

    def assumptions(self, design: OwnDesign) -> Sequence[str]:
        subject, survey, seats = self.subject(design), self.survey, Counter(lineup_of(design))
        players = listed([f"{count} × {name}" for name, count in seats.items()])
        who = f"the players are {players}" if len(seats) > 1 else f"{min(seats)} plays every seat"
        who += ". Other players can give other figures"
        if not survey:
            who = f"where they leave a choice, {who}"
        elif not survey.has_choices:
            who = "they leave the players no choice"
        names = {**subject.kinds, **dict.fromkeys(self._trained(subject))}
        kinds = (self.declaration.players[name] for name in names if survey and survey.has_choices)
        is_open = bool(survey) and not (subject.known.has_losers or subject.cooperative)
        return [
            f"The rules are those of {self.script.name}, and {who}.",
            *(kind.assumption(dict(design.entries)) for kind in kinds if kind.assumption),
            *[NO_CONTEST_YET] * is_open,
            pace_of(design),
        ]

    def replay(
        self, design: OwnDesign, stream: Stream, index: int, hands: NamedHands | None
    ) -> Story:
        if hands is not None:
            raise InputError(
                f"{self.script.name} makes its own deal, so choose a game by its index"
            )
        return self.replay_for(design, stream, index, None)

    def replay_for(self, design: OwnDesign, stream: Stream, index: int, seat: int | None) -> Story:
        """The game as one seat saw it, or with no seat, all of it."""
        if seat is not None and seat > design["players"]:
            seats = counted(design["players"], "seat")
            raise InputError(f"this design has {seats}, so no seat {seat}")
        told = in_worker(tell_game, self.setup(design, stream), index, seat)
        return self.story(design, stream, lineup_of(design), seat, *told)

    def story(
        self,
        design: OwnDesign,
        stream: Stream,
        players: Sequence[str],
        seat: int | None,
        log: Mapping[str, Sequence[Any]],
        result: Result | Stopped | RunError,
        standings: list[str],
    ) -> Story:
        """A game as one seat saw it: with 0 as every seat did, and with None all of it."""
        game = self
        opening = [f"Seat {at} is played by {name}." for at, name in enumerate(players, 1)]
        if seat is not None:
            opening.append(f"This is what {f'seat {seat}' if seat else 'every seat'} saw.")
        if isinstance(result, Result) and len(result.winners) in (0, design["players"]):
            with suppress(RunError):  # a game can be watched even if others fail
                game = self.surveyed(design)
            if game.setup(design, stream).has_rivals:
                result = result._replace(winners=())
        setup, cooperative = self.setup(design, stream), game.subject(design).cooperative
        story = story_of(setup, opening, "step", log, result, cooperative)
        if seat is None:
            return story
        # The designer's own figures may be about what it never saw.
        ending = [story.ending[0], *standings * isinstance(result, Result)]
        return replace(story, facts={**story.facts, "figures": {}}, ending=ending)

    def check_players(self, design: OwnDesign) -> None:
        """Raise an error unless the rules can be played by this design's number of seats."""
        if not re.search(r"""[.'"]players\b""", self.script.source.partition("def ")[2]):
            raise InputError("its rules never read settings.players.")
        list(in_workers(self.play_once, [(design,)], 1))

    def players(self) -> Players[OwnDesign] | None:
        return _Seating(self)

    def _measures(self, subject: Subject) -> list[Measure]:
        return [each for each in self.measures if each.applies(subject)]

    def _trained(self, subject: Subject) -> list[str]:
        """The kinds of player whose policies these games need."""
        if not subject.known.has_choices:
            return []
        others = [name for each in self._measures(subject) for name in each.players(subject)]
        kinds = {**subject.kinds, **kinds_in(others, self.declaration.players)}
        return [name for name, kind in kinds.items() if kind.prepare]

    def _scouts(self, design: OwnDesign, found: Survey) -> list[str]:
        """The players whose games may show what random play did not."""
        subject, strategies = self.subject(design), self.declaration.strategies
        wants_names = subject.asks_about(OF_OPTIONS | OF_CARDS)
        is_open = subject.seats > 1 and not found.has_losers and not found.has_shared_wins
        players = [name for name in strategies if wants_names or is_open or name in subject.kinds]
        is_skilled = bool(subject.kinds.keys() - {RANDOM, *strategies})
        return [*players, *[LEARNER] * (wants_names and is_skilled)] if found.has_choices else []

    def _indices(self, subject: Subject, games: range) -> Sequence[int]:
        return factions.duels_of(subject.factions, self.focus, games) if self.focus else games


def pace_of(design: OwnDesign) -> str:
    players = counted(design["players"], "player")
    return f"A turn takes {design['seconds_per_turn']:g} s, with {players}."


@dataclass(frozen=True)
class _Seating:
    """Seats named players for a tournament."""

    game: OwnGame

    def lineup(self, design: OwnDesign) -> Sequence[str]:
        return lineup_of(design)

    def seated(self, design: OwnDesign, players: Sequence[str]) -> OwnDesign:
        seats = design["players"]
        read_lineup(list(players), self.game.declaration.players, "")
        if len(players) > seats:
            problem = f"this design has {counted(seats, 'seat')}, and {len(players)} were named"
            raise InputError(f"{problem}. Name fewer, or add --set players={len(players)}")
        names = [*players, *[RANDOM] * (seats - 1)] if len(players) == 1 else players
        return design.changed({"lineup": ",".join(names[at % len(names)] for at in range(seats))})

    def turned(self, design: OwnDesign, seats: int) -> OwnDesign:
        names = lineup_of(design)
        return design.changed({"lineup": ",".join(names[-seats:] + names[:-seats])})

    def bouts(self, design: OwnDesign, stream: Stream, games: range) -> Sequence[Bout]:
        setup, bouts = self.game.setup(design, stream), []
        has_policies = bool(self.game.preparations(design, stream, games))
        with played_batch(setup, games) as (played, _):
            for each in played:
                seats = [seat - 1 for seat in each.result.winners]
                group = setup.policy_number(each.index) if has_policies else None
                misfits = each.reported(MISFITS)[0]
                bouts.append(
                    Bout(min(seats, default=None), allies=seats[1:], group=group, misfits=misfits)
                )
        return bouts

    def refuse_unless_ranked(self, design: OwnDesign, *, realtime: bool) -> None:
        title = self.game.info.title
        if realtime:
            raise InputError(f"{title} cannot be played in real time.")
        if self.game.subject(design).cooperative:
            problem = f"nobody plays against anybody in {title}. To rank players by their won_rate"
            raise InputError(f"{problem}, sweep lineup=learner,random")

    def realtime_bout(self, design: OwnDesign, stream: Stream, index: int) -> Bout:
        raise NotImplementedError
