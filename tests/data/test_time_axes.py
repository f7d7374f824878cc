"""A time axis accounts for every sample."""

import datetime
from dataclasses import replace
from unittest.mock import Mock

import nptdms
import numpy as np
import pandas as pd
import pytest
import scipy.io
from data.writers import RATE, lvm_segments, npz, vibration, workbook

from bearingtwin.data import channels, long_format, readers
from bearingtwin.data.channels import list_channels
from bearingtwin.data.formats import text
from bearingtwin.data.readers import Stream, measure, read_signal
from bearingtwin.data.timing import GapFinder, pace_of
from bearingtwin.errors import BearingtwinError

X = vibration(4000).astype(float)
ROWS = np.arange(len(X))


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "BLOCK_ROWS", 700)
    return tmp_path / "signal"


def save(path, times, **others):
    pd.DataFrame({"time (s)": times, "acc": X[: len(times)], **others}).to_csv(path, index=False)


def timing(path, index=0):
    """The rate, and the gaps."""
    channel = list_channels(path)[index]
    list(stream := Stream(channel))
    return channel.sample_rate_hz(None), sorted(stream.gaps)


@pytest.mark.parametrize(
    ("kept", "lost", "decimals", "jitter"),
    [(100, 28, 7, 0), (100, 1, 6, 0), (2, 1, 9, 0), (7, 10**6, 6, 0), (500, 28, 7, 0.2), (1000, 500, 4, 0)],
)
def test_regular_gaps_are_no_other_rate(path, kept, lost, decimals, jitter):
    noise = np.random.default_rng(0).uniform(-jitter, jitter, len(X))
    save(path, ((ROWS + ROWS // kept * lost + noise) / RATE).round(decimals))
    rate, gaps = timing(path)
    assert rate == pytest.approx(RATE, rel=1e-5)
    assert len(gaps) > 0.9 * (len(X) // kept - 1)
    assert not any(gap % kept for gap in gaps)


@pytest.mark.parametrize("rate", [1000, 1024, 10_000, 97_656, 102_400])
@pytest.mark.parametrize("kept", [4, 10, 99])
def test_regular_gaps_do_not_pass_for_rounding(path, rate, kept):
    save(path, ((ROWS + ROWS // kept) / rate).round(6))
    for given in (None, rate):
        with pytest.raises(BearingtwinError, match=r"gaps|skips samples"):
            read_signal(path, None, given)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("spread", [0.1, 1, 5])
@pytest.mark.parametrize("kind", ["normal", "exponential"])
def test_jitter_is_no_gap_and_hides_none_that_is_larger(path, seed, spread, kind):
    times = np.sort(ROWS + getattr(np.random.default_rng(seed), kind)(scale=spread, size=len(X)))
    save(path, times / RATE)
    assert timing(path) == (RATE, [])
    save(path, (times + (ROWS >= 2500) * 20 * spread) / RATE)
    with pytest.raises(BearingtwinError, match="a gap before sample 2,500 "):
        read_signal(path, None, RATE)


def test_a_counter_shows_the_gap_that_jitter_hides(path):
    rows = np.delete(ROWS, 2500)
    save(path, np.sort(rows + np.random.default_rng(0).normal(0, 3, len(rows))) / RATE, counter=rows % 256)
    assert timing(path)[1] == [2500]


@pytest.mark.parametrize(("rate", "grain_s"), [(12_000, 0.01), (25_600, 0.1), (2048, 1), (97_656, 0.001)])
@pytest.mark.parametrize("lost", [0, 3])
def test_a_few_lost_samples_show_under_coarse_stamps(rate, grain_s, lost):
    rows = np.arange(int(600 * rate * grain_s))
    at = len(rows) // 2 + 7
    times = (0.37 + (rows + lost * (rows >= at)) / rate / 1.000_05) // grain_s * grain_s
    times[np.flatnonzero(np.diff(times))[100] :][1:6] -= grain_s  # one stamp is late, and the next is not
    finder = GapFinder(pace_of(times))
    gaps = finder.add(times) + finder.finish()
    assert [0 <= gap - at <= rate * grain_s + 1 for gap in gaps] == [True] * bool(lost)


@pytest.mark.parametrize("decimals", [2, 3])
def test_rows_that_are_stamped_in_packets_have_no_gaps_but_real_ones(path, decimals):
    arrivals = (ROWS // 32 + 1) * 32
    save(path, (arrivals / RATE).round(decimals))
    np.testing.assert_array_equal(read_signal(path, None, RATE).samples, X)
    for given in (None, RATE / 32):
        with pytest.raises(BearingtwinError, match="in packets of 32"):
            read_signal(path, None, given)
    save(path, ((arrivals + 320 * (ROWS >= 2048)) / RATE).round(decimals))
    with pytest.raises(BearingtwinError, match="a gap before sample 2,0"):
        read_signal(path, None, RATE)


@pytest.mark.parametrize("lost", [60, 120])
@pytest.mark.parametrize("kept", [360, 900])
def test_lost_blocks_under_coarse_stamps_do_not_pass_for_packets(path, kept, lost):
    save(path, (ROWS + ROWS // kept * lost) // 120 / 100)
    for given in (None, RATE):
        with pytest.raises(BearingtwinError):
            read_signal(path, None, given)


@pytest.mark.parametrize("title", ["time", "Uhr"])
@pytest.mark.parametrize("lost", [0, 500])
def test_stamps_without_hours_may_pass_the_hour(path, title, lost):
    def stamps(rate, digits):
        start = datetime.datetime(2024, 3, 1, 9, 59, 58)
        moments = (start + datetime.timedelta(0, (row + lost * (row >= 3000)) / rate) for row in ROWS)
        return [f"{moment:%M:%S.%f}"[: 5 + digits + bool(digits)] for moment in moments]

    for digits in (1, 3):
        pd.DataFrame({title: stamps(1000, digits), "acc": X}).to_csv(path, index=False)
        assert timing(path) == (1000, [3000] * bool(lost))
    # Whole seconds could be hours and minutes, so they show a gap, but no rate.
    pd.DataFrame({title: stamps(100, 0), "acc": X}).to_csv(path, index=False)
    (channel,) = list_channels(path)
    assert (channel.stated_rate(), measure([channel])[0].gaps) == (None, bool(lost))


def test_stamps_that_hardly_change_are_no_channel(path):
    pd.DataFrame({"Date": [f"2024-03-01 10:00:0{row // 3000}" for row in ROWS], "acc": X}).to_csv(path)
    assert [channel.name for channel in list_channels(path)] == ["acc"]
    pd.DataFrame({"ts": pd.to_datetime(ROWS // 3000, unit="s"), "acc": X}).to_parquet(path)
    assert [channel.name for channel in list_channels(path)] == ["acc"]


def test_channels_that_are_measured_together_take_one_reading(path):
    late = (ROWS + 9 * (ROWS >= 1500)) / RATE
    columns = {"time": ROWS / RATE, "a": X, "b": np.where(ROWS < 2500, X, np.nan), "time ": late, "c": 2 * X}
    pd.DataFrame(columns).to_csv(path, index=False)
    listed = list_channels(path)
    table = replace(listed[0].table, blocks=Mock(wraps=listed[0].table.blocks))
    healths = measure([replace(channel, table=table) for channel in listed])
    assert [(each.count, each.missing, each.gaps) for each in healths] == [
        (4000, 0, 0),
        (2500, 0, 0),
        (4000, 0, 1),
    ]
    assert [each.rms for each in healths] == pytest.approx([X.std(), X[:2500].std(), 2 * X.std()])
    assert table.blocks.call_count == 1


def test_a_stamp_on_one_row_of_each_block(path):
    save(path, np.where(ROWS % 100, np.nan, ROWS / RATE))
    assert timing(path) == (RATE, [])


@pytest.mark.parametrize("head", [1000, 2**16])
@pytest.mark.parametrize("later_hz", [2400, 10_000, 11_800, 12_800, 48_000])
def test_a_change_of_rate_is_refused(path, monkeypatch, later_hz, head):
    monkeypatch.setattr(channels, "HEAD_ROWS", head)
    save(path, np.cumsum(np.where(ROWS < 2000, 1 / RATE, 1 / later_hz)))
    with pytest.raises(BearingtwinError, match="its sample rate changes"):
        list(Stream(list_channels(path)[0]))


@pytest.mark.parametrize("hour", [0, 11, 12, 23])
@pytest.mark.parametrize("style", ["%d/%m/%Y %I:%M:%S.%f %p", "%I:%M:%S.%f", "%H:%M:%S.%f", "%F %T.%f"])
def test_a_clock_may_pass_any_hour(path, hour, style):
    start = datetime.datetime(2024, 3, 31, hour, 59, 59, 900_000)
    save(path, [(start + datetime.timedelta(0, row / RATE)).strftime(style) for row in ROWS])
    assert timing(path) == (RATE, [])


@pytest.mark.parametrize(("hours", "style"), [(24, "%F %T.%f"), (12, "%I:%M:%S.%f %p"), (12, "%T.%f")])
def test_a_leap_of_a_whole_day_or_half_is_a_gap(path, hours, style):
    seconds = ROWS / RATE + (ROWS >= 2000) * 3600 * hours
    save(
        path, [(datetime.datetime(2024, 3, 1, 9) + datetime.timedelta(0, s)).strftime(style) for s in seconds]
    )
    assert timing(path) == (RATE, [2000])


@pytest.mark.parametrize("style", ["%F,%T.%f", "%d.%m.%Y,%I:%M:%S.%f,%p", "%F,%T:%f", "%F,%T %f"])
def test_a_date_in_a_column_of_its_own_may_pass_midnight(path, style):
    stamps = [datetime.datetime(2024, 3, 1, 23, 59, 58) + datetime.timedelta(0, row / 1000) for row in ROWS]
    path.write_text("".join(f"{stamp:{style}},{x}\n" for stamp, x in zip(stamps, X, strict=True)))
    np.testing.assert_array_equal(read_signal(path, None, 1000).samples, X)


@pytest.mark.parametrize("title", ["micros", "time_us"])
def test_a_timer_of_32_bits_may_overflow(path, title):
    pd.DataFrame({title: (500 * (ROWS - 1000)) % 2**32, "acc": X}).to_csv(path, index=False)
    assert timing(path) == (2000, [])


def test_a_sample_in_the_cell_of_its_stamp_is_not_passed_over(path):
    path.write_text("".join(f"10:00:{row / 1000:06.3f} -> {x},{-x}\n" for row, x in enumerate(X)))
    with pytest.raises(BearingtwinError, match="hold both a time and a sample"):
        list_channels(path)
    path.write_text("".join(f"10:00:{row / 1000:06.3f} -0500,{x}\n" for row, x in enumerate(X)))
    assert timing(path) == (1000, [])


def test_an_index_that_starts_again_is_no_wrap(path):
    pd.DataFrame({"index": ROWS % 1500, "acc": X}).to_csv(path, index=False)
    with pytest.raises(BearingtwinError, match="2 gaps, the first before sample 1,500"):
        read_signal(path, None, RATE)


def test_rows_out_of_order_are_refused(path):
    save(path, ROWS[::-1] / RATE)
    with pytest.raises(BearingtwinError, match="not in order of time"):
        read_signal(path, None, RATE)


def test_each_signal_keeps_its_own_time_column(path):
    columns = {"time": ROWS / RATE, "acc": X, "time ": (ROWS + (ROWS > 99)) / 1000, "tacho": X}
    pd.DataFrame(columns).to_csv(path, index=False)
    assert [timing(path, index) for index in (0, 1)] == [(RATE, []), (1000, [100])]
    variables = {"acc": X, "tacho": X, "t_tacho": ROWS / 1000, "t_acc": ROWS / RATE}
    scipy.io.savemat(path, variables, appendmat=False)
    assert [timing(path, index) for index in (0, 1)] == [(RATE, []), (1000, [])]


SAVERS = {
    "csv": lambda path, table: table.to_csv(path, index=False),
    "parquet": lambda path, table: table.to_parquet(path, index=False),
    "xlsx": lambda path, table: workbook(path, [list(table), *table.to_numpy(object).tolist()]),
    "npz": lambda path, table: npz(path, **{name: np.array(table[name].tolist()) for name in table}),
}


@pytest.mark.parametrize("form", SAVERS)
@pytest.mark.parametrize("order", ["interleaved", "stacked", "packets", "staggered"])
@pytest.mark.parametrize(("title", "keys"), [("axis", "xyz"), ("where", "xyz"), ("sensor", (7, 8, 9))])
def test_long_format_gives_a_channel_for_each_sensor(path, form, order, title, keys):
    rows, sensors = np.repeat(np.arange(200), 3), np.tile(np.arange(3), 200)
    stamps = (rows + sensors / 3 * (order == "staggered")) / RATE
    table = pd.DataFrame({"time": stamps, title: [keys[each] for each in sensors], "value": X[:600]})
    size = {"stacked": 200, "packets": 50}.get(order, 1)
    SAVERS[form](path, table.iloc[np.lexsort((sensors, rows // size))])
    assert [channel.name for channel in list_channels(path)] == list(map(str, keys))
    signal = read_signal(path, str(keys[1]))
    assert signal.sample_rate_hz == RATE
    np.testing.assert_array_equal(signal.samples, X[1:600:3])


@pytest.mark.parametrize("in_memory", [1000, 10**9])
def test_long_format_is_read_as_often_for_many_sensors_as_for_few(path, monkeypatch, in_memory):
    monkeypatch.setattr(long_format, "SORTED_IN_MEMORY", in_memory)
    monkeypatch.setattr(long_format, "BLOCK_ROWS", 700)
    monkeypatch.setattr(text, "_blocks", readings := Mock(wraps=text._blocks))
    save(path, ROWS // 20 / RATE, sensor=[f"s{row % 20}" for row in ROWS])
    np.testing.assert_array_equal(
        [np.concatenate([*Stream(each)]) for each in list_channels(path)], X.reshape(-1, 20).T
    )
    assert readings.call_count == 3


def test_long_format_with_two_keys(path):
    keys = {
        "sensor": np.array(["A", "B"])[ROWS // 2 % 2],
        "axis": np.array(["x", "y"])[ROWS % 2],
        "unit": "g",
    }
    save(path, ROWS // 4 / RATE, **keys)
    signal = read_signal(path, "B/x")
    assert (signal.channel, signal.sample_rate_hz, signal.unit) == ("B/x", RATE, "g")
    np.testing.assert_array_equal(signal.samples, X[2::4])


def test_a_sensor_that_starts_after_the_first_rows(path, monkeypatch):
    monkeypatch.setattr(channels, "HEAD_ROWS", 200)
    pd.DataFrame({"DE": X, "FE": -X}).melt().to_csv(path, index=False)
    np.testing.assert_array_equal(read_signal(path, "FE", RATE).samples, -X)


def test_four_columns_of_time_may_pass_a_second(path):
    seconds, micro = np.divmod(11_900_000 + ROWS * 1e6 // RATE, 1e6)
    np.savetxt(path, np.column_stack([ROWS * 0 + 8, ROWS * 0 + 41, seconds, micro, X]), delimiter=",")
    assert (len(list_channels(path)), timing(path)) == (1, (RATE, []))


def test_a_status_column_splits_nothing(path):
    save(path, (ROWS / RATE).round(4), status=np.where(ROWS % 700 < 300, "ok", "warn"), load=ROWS // 1000)
    np.testing.assert_array_equal(read_signal(path, "acc").samples, X)


@pytest.mark.parametrize("rate", [1000, RATE])
def test_repeated_stamps_without_a_sensor_column_give_no_rate(path, rate):
    save(path, ROWS // 3 / rate)
    for given in (None, rate):
        with pytest.raises(BearingtwinError, match="repeats each stamp about 3 times"):
            read_signal(path, None, given)


def save_tdms(path, notes):
    with nptdms.TdmsWriter(path) as writer:
        for part, own in zip(np.split(X, len(notes)), notes, strict=True):
            writer.write_segment(
                [nptdms.ChannelObject("run", "acc", part, {"wf_increment": 1 / RATE, **own})]
            )


@pytest.mark.parametrize(
    ("starts", "gaps"),
    [
        ([0, 0, 0, 0], []),
        ([0, 1000, 2000, 3000], []),
        ([0, 1009, 1995, 3004], []),
        ([0, 1000, 2001, 3001], [2000]),
        ([0, 720_000, 1_440_000, 2_160_000], [1000, 2000, 3000]),
        ([0, 1000, 0, 1000], [2000]),
    ],
)
def test_the_starts_of_tdms_segments(path, starts, gaps):
    origin = np.datetime64("2024-03-01T10:00:00", "us")
    save_tdms(path, [{"wf_start_time": origin + np.timedelta64(round(1e6 * n / RATE), "us")} for n in starts])
    assert timing(path) == (RATE, gaps)


@pytest.mark.parametrize(
    ("first", "second"), [({}, {"wf_increment": 1 / 5120}), ({"unit_string": "g"}, {"unit_string": "V"})]
)
def test_tdms_segments_that_change_rate_or_scale_are_refused(path, first, second):
    save_tdms(path, [first, second])
    with pytest.raises(BearingtwinError, match="of acc changes at sample 2,000"):
        read_signal(path)


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("rate", [5120, 51_200 / 31])
def test_lvm_segments_with_a_rounded_step_are_one_recording(path, timed, rate):
    lvm_segments(path, [(row, X[row : row + 1000]) for row in ROWS[::1000]], rate, timed=timed)
    signal = read_signal(path)
    assert signal.sample_rate_hz == pytest.approx(rate, rel=1e-5)
    np.testing.assert_array_equal(signal.samples, X)


def test_lvm_segments_with_small_regular_gaps_stay_apart(path):
    lvm_segments(path, [(row * 1.002, X[row : row + 1000]) for row in ROWS[::1000]], 5120)
    assert len(list_channels(path)) == 4
