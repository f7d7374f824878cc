"""Judging, on measurements that are written down directly, so that each case holds one thing."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from monitoring.lives import START

from bearingtwin.monitoring.advice import advice, headline, reason
from bearingtwin.monitoring.records import AMPLITUDES, NUMBERS, Measurement
from bearingtwin.monitoring.routes import Visit
from bearingtwin.monitoring.trends import by_urgency, judge
from bearingtwin.twin.answers import ENVELOPE_LEVELS

SHORT = {"running": None, "verdict": "inconclusive"}


def taken(day, gain=1.0, part=None, peak=1.0, depth=0.0, point="DE", order=3.6, visit=(), **fields):
    """`gain` multiplies every level, and `peak` that of the `part` in the envelope."""
    scatter = np.random.default_rng([round(1000 * day), len(point)]).normal(1, 0.03, len(AMPLITUDES))
    numbers = dict(zip(AMPLITUDES, gain * scatter, strict=True)) | {"kurtosis": 3}
    numbers |= {name: 0.03 * numbers[name] for name in ENVELOPE_LEVELS.values()}
    numbers |= {name: scatter[0] * fields.pop(name, min(gain, 1)) for name in ("shaft_1x", "shaft_2x")}
    if part:
        numbers[ENVELOPE_LEVELS[part]] *= peak
        numbers |= {f"depth_{part}": depth, f"order_{part}": order}
    named = {"verdict": part, "faults": part} if depth >= 0.3 else {"verdict": "healthy"}
    return Measurement(
        Visit("pump", point, f"{point}/{day}", START + timedelta(days=float(day)))._replace(**dict(visit)),
        numbers=np.array([numbers.get(name, np.nan) for name in NUMBERS], np.float32),
        **{"channel": "x", "rpm": 1500, "sample_rate_hz": 12_000, "running": True} | named | fields,
    )


def series(*runs, **shared):
    """Each run is a count, and what holds for that many measurements."""
    cases = [case for count, case in runs for _ in range(count)]
    return [taken(day, **shared | case) for day, case in enumerate(cases)]


def states(measurements):
    return "".join(step.status.state[0] for step in judge(measurements)[0].history)


SOUND, DEFECT = (20, {}), {"part": "outer", "peak": 10, "depth": 0.6, "gain": 1.3}


def test_a_new_defect_is_an_alarm_from_its_second_measurement_with_its_onset_and_growth():
    growing = [(1, DEFECT | {"gain": 10 ** (0.5 * day / 20)}) for day in range(30)]
    (trend,) = judge(series(SOUND, *growing))
    assert states(series(SOUND, *growing)) == "s" * 20 + "w" + "a" * 29
    assert (trend.status.fault, trend.onset.time) == ("outer", START + timedelta(days=20))
    assert (trend.growth.db, trend.growth.per) == (pytest.approx(0.5, rel=0.03), "day")
    assert "doubles in 12 days" in reason(trend)
    severities = [step.status.severity for step in trend.history]
    assert [severities[day] for day in (10, 25, 38, 49)] == ["none", "slight", "moderate", "severe"]


@pytest.mark.parametrize("spike", [{"gain": 50}, {"gain": 8, **SHORT}, DEFECT, {"shaft_1x": 30}])
@pytest.mark.parametrize("before", [0, 1, 4, 20])
def test_one_spike_is_no_alarm_and_spoils_no_baseline(spike, before):
    found = states(series((before, {}), (1, spike), (15, {}), (3, DEFECT)))
    assert "a" not in found[:-3]
    assert found.endswith("sssswaa")


def test_a_sensor_that_often_spikes_needs_a_longer_run():
    spike = {"gain": 4}
    assert states(series(SOUND, (2, spike), **SHORT)).endswith("wa")
    spiky = states(series(SOUND, *[(1, spike), (6, {})] * 3, (4, spike), **SHORT))
    assert "a" not in spiky[:-2]
    assert spiky.endswith("a")


def test_the_history_tells_a_trace_that_grows_from_one_that_was_always_there():
    trace = {"part": "outer", "depth": 0.2, "peak": 4}
    assert set(states(series((40, trace), (10, trace | {"gain": 1.6})))) == {"s"}
    assert states(series(SOUND, (3, trace))).endswith("swaa")
    # Deeper only because the rest has become quieter.
    assert "a" not in states(series((20, trace | {"depth": 0.1}), (9, trace | {"gain": 0.5, "peak": 8})))


def test_a_defect_from_the_start_is_watched_unless_it_is_severe_or_grows():
    assert states(series((12, DEFECT))) == "w" * 12
    assert states(series((3, DEFECT), severity="severe")) == "waa"
    assert states(series((12, DEFECT), (3, DEFECT | {"gain": 5}))).endswith("waa")


def test_late_damage_is_no_recovery():
    (trend,) = judge(measurements := series(SOUND, (5, DEFECT), (40, {"gain": 1.8})))
    assert states(measurements).endswith("w" + "a" * 44)
    assert (trend.status.fault, trend.onset.time.day) == ("outer", 21)
    healed = series(SOUND, (5, DEFECT), (10, {}))
    assert states(healed).endswith("awwwwwwww")
    assert "does not heal" in advice(judge(healed)[0])


def test_a_new_bearing_starts_a_new_baseline():
    old, new = {"visit": {"bearing_id": "A"}}, {"visit": {"bearing_id": "B"}, "gain": 0.05}
    assert states(series((20, old), (5, DEFECT | old), (6, new))).endswith("aaaassssss")


def test_short_measurements_are_judged_by_their_levels_and_a_passing_load_ends_its_alarm():
    (trend,) = judge(series(SOUND, (3, {"gain": 2.3}), **SHORT))
    assert (trend.status.state, trend.status.fault) == ("alarm", "damaged")
    assert states(series(SOUND, (3, {"gain": 2.3}))).endswith("ww")  # the diagnosis sees no damage
    assert states(series(SOUND, (3, {"gain": 2.3}), (4, {}), **SHORT)).endswith("ss")


def test_growth_at_1x_is_no_bearing_fault():
    (trend,) = judge(series(SOUND, (3, {"shaft_1x": 10})))
    assert (trend.status.state, trend.status.sign, trend.status.fault) == ("alarm", "1x", None)
    assert "balance" in advice(trend)
    assert reason(trend).endswith("No bearing defect was detected.")
    assert "No bearing defect" not in reason(judge(series(SOUND, (3, {"shaft_1x": 10}), **SHORT))[0])


def test_a_zone_is_a_limit_only_where_the_class_is_known():
    assert states(series((4, {"zone": "D", "machine_class": "group2-rigid"}))) == "waaa"
    assert states(series((4, {"zone": "D"}))) == "swww"
    assert states(series((4, {"gain": 3, "unit": "g"}))) == "swww"
    assert "next opportunity" not in advice(judge(series((4, {"zone": "D", "severity": "severe"})))[0])


@pytest.mark.parametrize("power", [0, 1, 2.5])
def test_speeds_and_loads_are_allowed_for_and_hide_no_damage(power):
    def at(rpm, load=10, times=1):
        gain = times * (rpm / 1500) ** power * (load / 10) ** 0.7
        return {
            "rpm": rpm,
            "gain": gain,
            "shaft_1x": (rpm / 1500) ** 2,
            "shaft_2x": (rpm / 1500) ** 3,
            "visit": {"load": load},
        }

    assert set(states(series((20, at(1500)), (9, at(3600)), (9, at(600)), (9, at(1500, 50)), **SHORT))) == {
        "s"
    }
    mixed = [(1, at(rpm, load)) for _ in range(6) for rpm in (700, 1500, 3000) for load in (5, 20)]
    assert states(series(*mixed, (3, at(700, 5, 2.6)), **SHORT)) == "s" * 36 + "waa"


@pytest.mark.parametrize("silent", [{"gain": 0.02}, {"gain": 0.15, "running": False}, {"silence": "dead"}])
def test_stopped_machines_and_dead_sensors_are_passed_over(silent):
    measurements = series((2, {}), (30, silent), (9, {}), (3, DEFECT), (20, silent))
    (trend,) = judge(measurements)
    assert states(measurements) == "s" * 41 + "w" + "a" * 22
    assert sum(bool(step.status.skipped) for step in trend.history) == 50
    assert "passed over" in reason(trend)


@pytest.mark.parametrize("stopped", [(12, {"gain": 0.1, "running": False}), (4, {"gain": 0.01})])
def test_a_machine_that_starts_is_no_alarm(stopped):
    assert states(series(stopped, (12, {}), (3, DEFECT))) == "s" * (stopped[0] + 12) + "waa"


def test_a_point_with_nothing_to_judge_is_not_called_stable():
    (trend,) = judge(series((3, {"silence": "the sensor is dead"})))
    assert (trend.status.state, reason(trend)) == (
        "watch",
        "No measurement could be judged: the sensor is dead.",
    )


def test_a_point_says_what_it_cannot_know():
    (young,) = judge(series((3, {})))
    assert (headline(young), advice(young)[:13]) == ("no baseline yet", "Measure again")
    lost = Measurement(Visit("pump", "DE", "lost"), error="lost: there is no such file")
    (trend,) = judge([*series(SOUND, (3, DEFECT)), *series((30, {}), channel="y"), lost])
    assert reason(trend).endswith("x is that of 2024-01-23. 1 further file could not be used.")


def test_the_source_is_blamed_and_a_second_defect_is_not_hidden():
    others = {
        "NDE": DEFECT | {"peak": 5, "gain": 1},
        "gearbox": DEFECT | {"part": "inner", "order": 5.4, "peak": 5, "gain": 1},
    }
    measurements = [each for point, case in others.items() for each in series(SOUND, (9, case), point=point)]
    measurements += series(SOUND, (5, DEFECT), (4, {"gain": 4}))
    measurements += series(SOUND, (9, others["NDE"]), point="other machine", visit={"asset": "fan"})
    trends = by_urgency(judge(measurements))
    found = {each.point: (each.status.state, each.status.fault, each.status.source) for each in trends}
    assert found == {
        "DE": ("alarm", "outer", None),
        "gearbox": ("alarm", "inner", None),
        "other machine": ("alarm", "outer", None),
        "NDE": ("watch", None, "DE"),
    }
    assert [trends[0].point, trends[-1].point] == ["DE", "NDE"]
    assert "alarm" not in [step.status.state for step in trends[-1].history]


def test_a_neighbour_that_comes_first_on_the_route_is_not_blamed():
    cases = [{}] * 20 + [DEFECT] * 2
    later = [taken(day + 0.01, **case) for day, case in enumerate(cases)]
    neighbour, source = judge(series(SOUND, (2, DEFECT | {"peak": 5, "gain": 1}), point="NDE") + later)
    assert (neighbour.status.state, neighbour.status.source, source.status.state) == ("watch", "DE", "alarm")


def test_a_later_measurement_of_the_same_date_changes_no_earlier_state():
    def on_two_dates(cases, point):
        visits = [{"time": START + timedelta(days=day >= 19)} for day in range(len(cases))]
        return [taken(day, point=point, visit=visits[day], **case) for day, case in enumerate(cases)]

    weak = on_two_dates([{}] * 20 + [DEFECT | {"peak": 5, "gain": 1}] * 3, "NDE")
    assert states(weak + on_two_dates([{}] * 20 + [DEFECT] * 3, "DE")) == "s" * 20 + "www"


def test_points_are_compared_at_the_same_running_hours_and_not_at_the_same_count():
    def aged(measurements, hours):
        return [
            replace(each, visit=each.visit._replace(time=None, age=hours * number))
            for number, each in enumerate(measurements)
        ]

    early = aged(series(SOUND, (3, DEFECT | {"peak": 5, "gain": 1}), point="NDE"), hours=1)
    assert states(early + aged(series(SOUND, (3, DEFECT)), hours=100)).endswith("swaa")


def test_a_channel_keeps_its_history_when_each_file_names_it_anew():
    renamed = [replace(each, channel=f"X{day}_DE") for day, each in enumerate(series(SOUND, (3, DEFECT)))]
    assert states(renamed).endswith("swaa")


def test_each_direction_may_have_files_of_its_own():
    quiet = [taken(day + 0.5, 0.2, channel="y") for day in range(23)]
    assert states(series(SOUND, (3, DEFECT)) + quiet) == "s" * 40 + "wwaaaa"


CASES = [
    {},
    {},
    {"gain": 3},
    {"gain": 0.01},
    {"rpm": 900},
    DEFECT,
    DEFECT | {"peak": 30},
    {"silence": "dead"},
]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 5), st.sampled_from(CASES)), min_size=2, max_size=7), st.randoms())
def test_the_state_at_a_time_uses_only_the_past_whatever_the_order_of_the_files(runs, random):
    def known(measurements, until):
        trends = sorted(judge(measurements), key=lambda each: each.point)
        assert all(reason(trend) and advice(trend) for trend in trends)
        return [step.status._replace(rise=None) for t in trends for step in t.history if step.time <= until]

    measurements = series(*runs) + series(*runs[::-1], point="NDE")
    until = random.choice(measurements).visit.time
    past = [each for each in measurements if each.visit.time <= until]
    random.shuffle(measurements)
    assert known(measurements, until) == known(past, until)


def test_the_alarm_does_not_hang_on_how_densely_a_life_is_measured():
    def first_alarm(count):
        ages = np.linspace(0, 1, count)
        gains_db = 4 * np.exp(-ages / 0.04) + 2 * ages + 60 * (ages - 0.7).clip(0)
        life = [taken(100 * age, 10 ** (db / 20), **SHORT) for age, db in zip(ages, gains_db, strict=True)]
        return ages[states(life).index("a")]

    assert [first_alarm(count) for count in (40, 200, 1500)] == pytest.approx([0.8] * 3, abs=0.04)
