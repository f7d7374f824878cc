import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.studies.tune.swarm import next_positions
from bearingtwin.studies.tune.trial import split_in_time

RANGES, START = {"a": (0.01, 100), "b": (1, 1000)}, {"a": 50, "b": 2}


def test_a_replayed_swarm_finds_the_bottom_of_a_bowl():
    scores = []
    for generation in range(15):
        positions = next_positions(RANGES, START, 8, 0, scores)
        assert positions == next_positions(RANGES, START, 8, 0, scores)
        assert generation or np.allclose(list(positions[0].values()), [50, 2])
        scores.append([np.log(each["a"] / 0.3) ** 2 + np.log(each["b"] / 200) ** 2 for each in positions])
    assert np.min(scores) < 0.05 < min(scores[0])


@given(st.floats(0.2, 0.8), st.integers(10, 200))
def test_validation_windows_share_no_sample_with_training_windows(share, length):
    starts = np.r_[np.arange(0, 1000, 10), np.arange(500, 4000, 50)]
    first = np.arange(len(starts)) < 100
    trace = pa.table({"recording": np.where(first, "a", "b"), "start": starts, "stop": starts + length})
    early, late = split_in_time(trace, share)
    for own in (first, ~first):
        assert starts[own & early].max() + length <= starts[own & late].min()
