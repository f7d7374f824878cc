import pytest

from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.reports import target_files


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
        return load_config([tmp_path / "mine.yaml"])

    return loaded


def test_a_config_lies_over_the_defaults_and_a_preset_over_both(load):
    config = load("cross_rig: {training: {learning_rate: 1e-2}, seeds: 3}\nsim_to_real: {cases: {d: null}}")
    full, quick = (config.scales[scale].cross_rig for scale in ("full", "quick"))
    assert (full.training.learning_rate, full.training.batch_size, full.seeds) == (0.01, 32, 3)
    assert (quick.training.learning_rate, quick.seeds) == (0.01, 2)
    assert "d" not in config.settings.sim_to_real.cases


def test_a_null_in_a_preset_removes_the_case_from_that_preset(load):
    scales = load("demo: {sim_to_real: {cases: {d: null}}}").scales
    assert ["d" in scales[scale].sim_to_real.cases for scale in ("demo", "quick", "full")] == [
        False,
        True,
        True,
    ]


def test_a_range_is_replaced_whole(load):
    sweep = load("simulated_rigs: {cwru_twin: {ranges: {load_n: {choice: [7]}}}}").settings.simulated_rigs[
        "cwru_twin"
    ]
    assert {point.load_n for point in sweep.points()} == {7}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows(load, encoding):
    assert load("# λ\r\ncross_rig:\r\n\r\n  seeds: 3\r\n", encoding).settings.cross_rig.seeds == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cross_rig: {seed: 3}", "cross_rig: unknown setting 'seed'; did you mean 'seeds'"),
        ("crossrig: {}", "did you mean 'cross_rig'"),
        ("quick: {cross_rig: {windows: {sample: 9}}}", "quick: cross_rig.windows: unknown setting 'sample'"),
        ("cross_rig: {training: {steps: -5}}", "cross_rig.training.steps: .* 1, not -5"),
        ("cross_rig: {adaptation: {trade_off: .nan}}", "trade_off: .*finite"),
        ("cross_rig: {methods: [dddatn]}", "did you mean 'ddatn'"),
        ("cross_rig: {methods: [ddc, ddc]}", "'ddc' is listed twice"),
        ("cross_rig: {seeds: 3}\ncross_rig: {methods: [ddc]}", "line 2: cross_rig is set twice"),
        ("cross_rig:\n\tseeds: 3", "mine.yaml, line 2"),
        ("sim_to_real: {cases: {a: {real: [5000]}}}", "cases.a.real: 5000 must lie between"),
        ("tune: {ranges: {dropout: [0.1, 0.5]}}", "did you mean 'drop_rate'"),
        ("version: 2", "version"),
        ("just words", "must hold settings"),
        ("cross_rig: {tasks: [{source: {rig: cwr}, target: {rig: hit}}]}", "did you mean 'cwru'"),
        ("cross_rig: {tasks: [{source: {rig: cwru, load: 7}, target: {rig: hit}}]}", "load 7.* 0, 1, 2, 3"),
        ("cross_rig: {classes: [healthy, cage]}", "no recording"),
        ("simulated_rigs: {cwru_twin: {grid: {rmp: [5]}}}", "simulated_rigs.cwru_twin: .*did you mean 'rpm'"),
    ],
)
def test_a_fault_gives_a_short_message_that_names_it(load, text, message):
    with pytest.raises(BearingtwinError, match=message) as caught:
        target_files(Plan(load(text)), "paper")
    assert len(str(caught.value)) < 400
