"""A mangled file gives an experiment that loads, or a message."""

import random
from pathlib import Path

from balance.base.errors import InputError
from balance.experiment.loading import parse_experiment
from balance.experiment.starting import ChartFile, start_experiment
from balance.games.registry import find_game
from balance.sheets.type_charts.readings import ChartReading, ListSide

CHARTS = [
    ",,Defender\n,,Ice,Oak,Sun\nAttacker,Ice,1,2,½\n,Oak,0.5,1,2\n,Sun,2,,1\n",
    "Ice;1;2;0,5\nOak;0,5;1;2\nSun;2;0;1\n",
    "| |Ice|Oak|\n|--|--|--|\n|Ice|-|W|\n|Oak|L|-|\n",
    "attacker,defender,factor\n1,2,200\n2,3,200\n3,1,50\n1,1,100\n",
    "Ice,Oak;Sun\nOak,Sun\nSun,\n",
    '[{"name": "Ice", "weaknesses": ["Sun"]}, {"name": "Sun", "beats": ["Ice"]}]',
    '{"Ice": {"Oak": 2}, "Oak": {"Ice": 0.5}}',
]
DECKS = [
    "Deck\nname,qty,art\nIce,3,a\nOak,2,b\nTotal,5\n",
    "3 Ice\nOak x2\n",
    "type,power\nIce,1\nIce,2\nOak,1\n",
    "Ice,3\nOak,2\n",
]
SCRAPS = [*',;\t|"\n\r\0\x1b{}[]\\-0½²٣ \ufeff', "Total", "Ice", "name", "null", "1/0", "9" * 40]


def mangled(text, chance):
    for _ in range(chance.randint(1, 4)):
        at, start = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        scrap = chance.choice(["", chance.choice(SCRAPS), text[start : start + 12]])
        text = text[:at] + scrap + text[at + chance.choice([0, 0, 1, 4]) :]
    return text.encode(chance.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")


def test_mangled_files(folder, seed=0, files=200):
    chance, game, loaded = random.Random(seed), find_game("elemental"), 0
    chart = ChartFile("file", ChartReading.HIGHER, ListSide.DEFENDING, transpose=False)
    for _ in range(files):
        text = chance.choice(CHARTS + DECKS)
        Path("file").write_bytes(mangled(text, chance))
        given = (chart, None) if text in CHARTS else (None, "file")
        try:
            start = start_experiment(game, *given, None)
        except InputError as error:
            assert error.source == "file"
        else:
            parse_experiment(start.toml, "started")
            loaded += 1
    assert files / 10 < loaded < files
