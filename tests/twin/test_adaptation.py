"""The anchors and the adaptation, on clusters whose classes are known by construction."""

import numpy as np
import pytest
import torch

from bearingtwin.training.device import use_device
from bearingtwin.training.engine.loop import Labelled
from bearingtwin.twin.adaptation import adapt, anchors
from bearingtwin.twin.learning import learn
from bearingtwin.twin.settings import Adapting

TRAINING = Adapting(
    steps=80, batch_size=32, learning_rate=0.005, input_noise=0.3, trade_off=1, bandwidths=[0.5, 1, 2]
)


def windows(counts, strength, signature, seed):
    """Noisy evidence that points at each row's class, then a signature that sets the classes apart."""
    labels = torch.eye(3)[np.repeat(range(3), counts)]
    noise = torch.randn(len(labels), 6, generator=torch.Generator().manual_seed(seed))
    # The signatures point at other classes than the evidence, so that they alone cannot name a cluster.
    parts = strength * labels + noise[:, :3], signature * (labels.roll(1, 1) + 0.1 * noise[:, 3:])
    return Labelled(torch.cat(parts, 1)[:, None], labels.argmax(1))


@pytest.fixture(scope="module")
def twin():
    use_device("cpu")
    table = windows([300] * 3, 3, 0, 0)
    return table, learn([table], 3, 3, TRAINING, 0).method.model


def recall(model, test):
    right = model.layers(test.inputs).logits.argmax(1) == test.labels
    return [right[test.labels == label].float().mean().item() for label in range(3)]


def test_adaptation_mends_weak_evidence_and_keeps_the_twins_names(twin):
    (table, learned), test = twin, windows([200] * 3, 1.6, 3, 2)
    adapted = adapt(learned, 3, table, windows([50] * 3, 1.6, 3, 1)[0], TRAINING, 0)
    assert max(recall(learned, test)) < 0.9
    assert min(recall(adapted.method.model, test)) > 0.95
    assert adapted.curves["conditional"].max() > 0


@pytest.mark.parametrize("counts", [(150, 0, 0), (136, 7, 7)])
def test_adaptation_invents_no_faults_in_a_healthy_plant_and_still_finds_them(twin, counts):
    (table, learned), test = twin, windows([200] * 3, 3, 1, 2)
    adapted = adapt(learned, 3, table, windows(counts, 3, 1, 1)[0], TRAINING, 0)
    before, after = (
        recall(learned, test),
        recall(adapted.method.model, test),
    )
    assert after[0] >= before[0]
    assert min(after[1:]) > 0.75


@pytest.mark.parametrize("seed", range(3))
def test_a_later_fault_that_sounds_like_no_healthy_window_is_named_by_its_evidence(twin, seed):
    (table, learned), test = twin, windows([0, 200, 200], 3, 3, 2)
    test.inputs[..., 3:] *= 10
    adapted = adapt(learned, 3, table, windows([150, 0, 0], 3, 3, 1)[0], TRAINING, seed)
    assert min(recall(adapted.method.model, test)[1:]) > 0.75


def test_a_few_stray_windows_teach_nothing_but_a_small_cluster_does(twin):
    def adapted(*counts):
        target = torch.cat([windows([60, 0, 0], 5, 3, 1)[0], windows(counts, 9, 3, 2)[0]])
        return adapt(twin[1], 3, twin[0], target, TRAINING, 0).method.model.hidden.weight

    torch.testing.assert_close(adapted(0, 3, 2), adapted(0, 0, 0))
    assert not torch.allclose(adapted(0, 5, 0), adapted(0, 0, 0), atol=0.01)


def test_anchors_keep_sure_evidence_where_all_windows_sound_alike():
    inputs, labels = windows([80, 15, 15], 14, 0, 0)
    signatures = torch.randn(110, 8, generator=torch.Generator().manual_seed(1))
    assert torch.equal(anchors(inputs[:, 0, :3].log_softmax(1), signatures).argmax(1), labels)
