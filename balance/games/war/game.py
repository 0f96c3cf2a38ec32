"""Classic and elemental War behind the Game interface."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING

from balance.base.tables import TomlTable
from balance.games.war import tables, wording
from balance.games.war.design import BY_RANK, WarDesign
from balance.model.game import Columns, Game, GameInfo, Workload
from balance.model.guide import Proof, Sample
from balance.space.limits import SearchTables
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target

if TYPE_CHECKING:
    from balance.games.war.search.guide.proposals import WarGuide
    from balance.games.war.search.space import WarSpace
    from balance.model.cards import CardSet, RuleSheet
    from balance.model.game import Beats
    from balance.model.replay import NamedHands, Story
    from balance.model.views import View

RULES_VERSION = 1
LARGEST_BATCH, TURNS_A_BATCH = 16_384, 12_000_000


@dataclass(frozen=True)
class WarGame(Game[WarDesign]):
    """What needs numba is imported on first use, so that reading a design starts quickly."""

    info: GameInfo
    ranked: bool

    def preset(self) -> str:
        return (files(__package__) / "presets" / f"{self.info.name}.toml").read_text("utf-8")

    def parse(self, table: TomlTable) -> WarDesign:
        return tables.parse(table, tomllib.loads(self.preset())["design"], self.ranked)

    def dump(self, design: WarDesign) -> TomlTable:
        return tables.dump(design)

    def amend(self, table: TomlTable, key: str, value: object) -> TomlTable:
        return tables.amend(table, key, value, self.ranked)

    def space(self, design: WarDesign, limits: SearchTables) -> "WarSpace":
        from balance.games.war.search.space import WarSpace

        return WarSpace(design, limits)

    def metrics(self, design: WarDesign) -> Sequence[Metric]:
        from balance.games.war.metrics import war_metrics

        return war_metrics(design)

    def workload(self, design: WarDesign) -> Workload:
        turns = min(design.cards**2 // 8 + 1, design.max_turns)  # roughly, as a random walk
        batch = min(2 * TURNS_A_BATCH // (turns * design.players) + 1, LARGEST_BATCH)
        return Workload(False, batch, default_games=100_000, most_games=2_000_000)

    def play(self, design: WarDesign, stream: Stream, games: range) -> Tally:
        from balance.games.war.play import tally_games

        return tally_games(design, stream, games)

    def rows(self, design: WarDesign, stream: Stream, games: range) -> Columns:
        from balance.games.war.play import game_rows

        return game_rows(design, stream, games)

    def assumptions(self, design: WarDesign) -> Sequence[str]:
        return wording.assumptions(design)

    def warnings(self, design: WarDesign) -> Sequence[str]:
        return wording.warnings(design)

    def guide(
        self,
        space: "WarSpace",
        targets: Sequence[Target],
        conditions: Mapping[str, TomlTable] | None = None,
    ) -> "WarGuide | None":
        conditions = conditions or {}
        changes_the_deck = any(
            key not in tables.SharedTable.model_fields
            for each in conditions.values()
            for key in each
        )
        if not space.first_rule or changes_the_deck or space.changes_matchups_by_rule:
            return None
        sizes = [
            *space.allowed("war_size"),
            *(each.get("war_size") for each in conditions.values()),
        ]
        if BY_RANK in sizes:  # the guide does not know that low ranks then make longer games
            return None
        from balance.games.war.search.guide.proposals import WarGuide

        return WarGuide(space, targets, conditions)

    def obstacles(
        self,
        space: "WarSpace",
        targets: Sequence[Target],
        nearest: Mapping[str, Estimate],
        sample: Sample,
    ) -> Sequence[str]:
        from balance.games.war.search.guide.proofs import obstacles

        return [Proof(each) for each in obstacles(space, targets)]

    def views(
        self, design: WarDesign, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
    ) -> Sequence["View"]:
        from balance.games.war.views import war_views

        return war_views(design, tally, estimates, stream)

    def replay(
        self, design: WarDesign, stream: Stream, index: int, hands: "NamedHands | None"
    ) -> "Story":
        from balance.games.war.story import war_story

        return war_story(design, stream, index, hands)

    def cards(self, design: WarDesign) -> "CardSet":
        return wording.war_cards(design)

    def rule_sheet(self, design: WarDesign) -> "RuleSheet":
        return wording.rule_sheet(design)


class ElementalGame(WarGame):
    """War with free types and matchups, which can come from a designer's chart."""

    def default_beats(self) -> "Beats":
        return dict(self.dump(self.parse({}))["beats"])

    def experiment_for(self, counts: Mapping[str, int], beats: "Beats") -> str:
        from balance.games.war.refitting import refitted

        tables.check_cards(sum(counts.values()), "design.counts")
        return refitted(self.preset(), self.parse({"counts": counts, "beats": beats}), beats)


WAR = WarGame(GameInfo("war", "War", RULES_VERSION), ranked=True)
ELEMENTAL = ElementalGame(GameInfo("elemental", "Elemental War", RULES_VERSION), ranked=False)
