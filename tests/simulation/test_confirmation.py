from balance.experiment.loading import load_experiment
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import confirm, look_sizes
from balance.stats.streams import Stream
from balance.stats.targets import Target, Verdict


def confirmed(target, **settings):
    experiment = load_experiment("war", {"ranks": 2, "copies": 2, "war_size": 0, **settings})
    return confirm(Simulator(experiment.game), experiment.design, [target], Stream(0))


def test_war_is_looked_at_four_times():
    war = load_experiment("war")
    assert look_sizes(war.game.workload(war.design)) == [50_000, 200_000, 800_000, 2_000_000]


def test_a_clear_verdict_takes_one_look():
    for top, verdict in ((0.1, Verdict.MET), (-0.1, Verdict.MISSED)):
        target = Target("seat_gap", max=top)
        measurement = confirmed(target)
        assert (measurement.games, measurement.verdict(target)) == (50_000, verdict)


def test_a_figure_on_the_edge_stays_undecided_to_the_end():
    target = Target("seat_win_rate.1", max=0.5)  # the seats are alike, so the truth is ½
    measurement = confirmed(target)
    assert (measurement.games, measurement.verdict(target)) == (2_000_000, Verdict.UNDECIDED)


def test_an_undefined_figure_is_not_waited_for():
    target = Target("seat_gap", max=0.1)
    measurement = confirmed(target, ranks=1)  # every game is a draw
    assert (measurement.games, measurement.verdict(target)) == (50_000, Verdict.UNDECIDED)
