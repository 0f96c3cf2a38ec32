from balance.runs.searching import search_notes
from balance.search.outcome import TrialRow
from balance.space.limits import number_knob

KNOBS = [number_knob(name, range(5), 0, 1) for name in ("idle", "useful", "untouched")]


def trial(number, cost, miss, idle=0, useful=0):
    return TrialRow(number, cost, miss, 0, {"idle": idle, "useful": useful, "untouched": 0}, {})


def test_a_setting_that_goes_with_success_leads():
    notes = search_notes(
        KNOBS,
        [
            trial(0, 1, 0.5, idle=1),
            trial(1, 9, 0, idle=1, useful=3),
            trial(2, 2, 0.2, idle=2),
            trial(3, 3, 0, useful=3),
            trial(4, 4, 0, idle=1),
            trial(5, 4, 0, idle=1, useful=2),
        ],
    )
    assert [tuple(dict(each).values()) for each in notes.settings] == [
        ("useful", 0.75, 0, "3"),
        ("idle", 0.75, 1, "1"),
    ]
    assert notes.progress.records == ((1, 9), (3, 3))


def test_no_setting_stands_out_among_trials_that_miss_equally():
    notes = search_notes(KNOBS, [trial(number, 1, 0.5, idle=1) for number in range(20)])
    assert (notes.nearest, notes.settings) == (20, ())


def test_with_nothing_on_target_the_miss_is_followed():
    notes = search_notes(KNOBS, [trial(0, 1, 0.5), trial(1, 2, 0.7), trial(2, 3, 0.1, useful=1)])
    assert (notes.progress.axis, notes.progress.records) == ("Miss", ((0, 0.5), (2, 0.1)))
    assert (notes.nearest, [each.name for each in notes.settings]) == (1, ["useful"])


def test_a_trial_that_a_final_rejected_is_not_on_target():
    assert search_notes(KNOBS, [trial(0, 0, 0), trial(1, 2, 0)], {0}).on_target == 1
