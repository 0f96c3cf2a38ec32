"""Numbers inside a card's text, and text that follows a stat."""

import pytest

from balance.sheets.cards.changes import changed_cells, left_behind
from balance.sheets.cards.reading import read_card_sheet
from balance.sheets.cards.text import numerals, with_numbers


@pytest.mark.parametrize(
    ("text", "mark", "numbers", "doubled"),
    [
        ("2d6+1", ".", [2, 6, 1], "4d12+2"),
        ("8/16/32, 4+ or 2RR", ".", [8, 16, 32, 4, 2], "16/32/64, 8+ or 4RR"),
        ("-1 to 2-3. 10% of $1,500.", ".", [1, 2, 3, 10, 1500], "-2 to 4-6. 20% of $3,000."),
        ("x1.25 on 1,2,3 or 1.2.3", ".", [1.25, 1, 2, 3, 1, 2, 3], "x2.50 on 2,4,6 or 2.4.6"),
        ("0,5 de 1.000 ou 6 000 €", ",", [0.5, 1000, 6000], "1,0 de 2.000 ou 12 000 €"),
        ("２点 04 ½", ".", [2, 4], "４点 08 ½"),
    ],
)
def test_only_the_digits_change(text, mark, numbers, doubled):
    assert [each.value for each in numerals(text, mark)] == numbers
    assert with_numbers(text, dict(enumerate(numbers, 1)), mark) == text
    assert with_numbers(text, {at: 2 * n for at, n in enumerate(numbers, 1)}, mark) == doubled


def read(*rows):
    data = "\n".join(["Name|Cost|Damage|Text", *(f"C{n}|{row}" for n, row in enumerate(rows))])
    return read_card_sheet(data.encode(), "cards", name_column=None, tab=None, tuned=["cost"])


@pytest.mark.parametrize(
    ("rows", "text", "is_listed"),
    [
        (["2|2|Deal 2 damage."], "Deal 7 damage.", False),
        (["2|2|Damage: 2. Cost 2"], "Damage: 7. Cost 2", True),
        (["1|2|Deal 2 damage 2 times. Draw 2."], "Deal 7 damage 2 times. Draw 2.", True),
        (["1|2|Deal 12 damage, or 2.5 damage"], None, False),
        (["1|2|Hit for 2.", "1|3|Hit for 3, twice."], "Hit for 7.", False),
        (["1|2|敵に2点与える", "1|3|敵に3点与える"], "敵に7点与える", False),
        (["1|-2|-2 damage"], "+7 damage", False),
        (["1|0.2|20% damage"], "700% damage", False),
        (["1|2|Hit for 2."], None, True),
        (["1|2|Draw 2 cards.", "1|2|Draw 2 cards."], None, True),
        (["1|2|Draw 2 cards.", "1|3|Draw 3 cards.", "1|4|Draw 1 card."], None, True),
        (["2|2|Hit for 2.", "3|3|Hit for 3."], None, True),  # it may as well be the cost
        (["1|2|Or 2 cost", "1|3|Or 3 cost"], None, True),
        (["1|2|Or 2 cost", "1|3|Or 3 cost", "1|4|Or 4 cost"], "Or 7 cost", False),
        (["1|2|Foes take damage 2 less."], None, True),
        (["1|2|Block 2 damage", "1|5|Block 1 damage"], None, True),
        (["1|2|Block 2 damage", "1|5|Block 1 damage", "1|6|Block 1 damage"], None, True),
        (["1|2|Heal 2 damage", *["1|5|Block 1 damage"] * 4], None, True),
        (["1|2|2d6", "1|3|3d6"], None, True),
        (["1|2|art/damage 2.png", "1|3|art/damage 3.png"], None, False),
        (["1|2|damage_2", "1|3|damage_3"], None, False),
    ],
)
def test_text_follows_on_evidence_and_is_otherwise_listed(rows, text, is_listed):
    sheet, key = read(*rows), ("C0", "damage", 0)
    expected = {("C0", "damage"): 7} | ({("C0", "text"): text} if text else {})
    assert changed_cells(sheet, {key: 7}) == expected
    assert bool(left_behind(sheet, key)) == is_listed


def test_text_follows_dice_too():
    sheet = read("1|1d8+1|Pay 1 to deal 1d8+1 damage.")
    assert changed_cells(sheet, {("C0", "damage", 3): 2}) == {
        ("C0", "damage"): "1d8+2",
        ("C0", "text"): "Pay 1 to deal 1d8+2 damage.",
    }
