import numpy as np

from bearingtwin.studies.tune.swarm import next_positions

RANGES, START = {"a": (0.01, 100), "b": (1, 1000)}, {"a": 50, "b": 2}


def test_a_replayed_swarm_finds_the_bottom_of_a_bowl():
    scores = []
    for generation in range(15):
        positions = next_positions(RANGES, START, 8, 0, scores)
        assert positions == next_positions(RANGES, START, 8, 0, scores)
        assert generation or np.allclose(list(positions[0].values()), [50, 2])
        scores.append([np.log(each["a"] / 0.3) ** 2 + np.log(each["b"] / 200) ** 2 for each in positions])
    assert np.min(scores) < 0.05 < min(scores[0])
