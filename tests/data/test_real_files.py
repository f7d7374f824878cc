"""Files that instruments wrote. The expected values were read from their headers and first lines."""

import numpy as np
import pytest
import scipy.io
from data.writers import RATE, UNTIMED, WRITERS

from bearingtwin.data.channels import list_channels
from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError


@pytest.fixture
def formats(real_data):
    if not (real_data / "formats").is_dir():
        pytest.skip("BEARINGTWIN_DATA has no folder `formats`")
    return real_data / "formats"


@pytest.mark.parametrize(
    ("name", "channels", "rate", "count", "start"),
    [
        ("REC3603_ch2.txt", 1, 25_600, 37_888, [-2.41609624e-3, 6.66730571e-3]),
        ("acc_00001.csv", 2, 25_600, 2560, [0.552, 0.501]),
        ("acc_00002.csv", 2, 25_600, 2560, [0.347, -0.331]),
        ("long_single_header_multi_ch.lvm", 3, 1024, 16_384, [0.052530, 0.052156]),
        ("multi_time_column.lvm", 2, 51_200, 3, [-0.035229, -0.034882]),
        ("short.lvm", 2, 25_600, 10, [0.914018, 0.537321]),
        ("raw1.tdms", 7, 50_000, 2000, [-0.18402661, 0.14801477]),
        ("big_endian.tdms", 2, 1000, 3500, [0, 0]),
        ("Sample_UFF58b_bin.uff", 1, 65_536, 79_292, [-0.01475526, -0.01729571]),
        ("binary8byte.uff", 1, 100, 250, np.sin(2 * np.pi * 5 * np.arange(250) / 100)),
        ("time-history-not-all-columns-filled.uff", 1, 20_000, 13, [-3.81956, -3.56616]),
    ],
)
def test_time_signals_read_correctly(formats, name, channels, rate, count, start):
    signal = read_signal(formats / name, 0)
    assert len(list_channels(formats / name)) == channels
    assert (signal.sample_rate_hz, signal.total_samples) == (rate, count)
    np.testing.assert_allclose(signal.samples[: len(start)], start, atol=1e-5)


def test_a_vector_inside_a_matlab_73_struct(formats):
    samples = read_signal(formats / "testfile1.mat", "arr_double", 1000).samples
    np.testing.assert_allclose(samples, [1.1, 1.2, 0.3])


def test_the_frequency_response_is_refused(formats):
    with pytest.raises(BearingtwinError, match="a frequency response, not a time signal"):
        read_signal(formats / "non_ascii_header.uff")


def test_one_recording_is_the_same_in_every_format(real_data, tmp_path):
    original = scipy.io.loadmat(real_data / "cwru" / "105.mat")["X105_DE_time"][:6000, 0].astype(np.float32)
    np.testing.assert_array_equal(
        read_signal(real_data / "cwru" / "105.mat", "DE", RATE, 0.5).samples, original
    )
    for name, write in WRITERS.items():
        write(tmp_path / name, original)
        signal = read_signal(tmp_path / name, None, RATE if name in UNTIMED else None)
        np.testing.assert_array_equal(signal.samples, original, err_msg=name)
        assert signal.sample_rate_hz == RATE, name
