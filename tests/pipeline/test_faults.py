"""Kills, failed jobs, a second run, and bad input."""

import os
import random
import resource
import shutil
import signal
import time

import pytest
from filelock import FileLock
from projects import RESULTS, SCORES

from bearingtwin.cli.main import main
from bearingtwin.errors import BearingtwinError
from bearingtwin.evaluation.collection import collect
from bearingtwin.tables.recordings import DATA_CHECK
from bearingtwin.workflow.lock import hold_work_folder

KILLS = int(os.environ.get("BEARINGTWIN_KILLS", "2"))
BLOCK = "ddc/seed_0/group1_part1"
ONE_RUN = f"work/cross_rig/full/scores/{BLOCK}/predictions.parquet"  # takes 12 jobs


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_resumes_to_the_same_results(project, finished, seed, monkeypatch):
    """The kill comes at a random moment after a random job has started. A local run needs no squeue."""
    (project.root / "squeue").write_text("#!/bin/sh\nexit 1\n")
    (project.root / "squeue").chmod(0o755)
    monkeypatch.setenv("PATH", str(project.root), prepend=os.pathsep)
    chance, logs = random.Random(seed), project.root / "killed" / "logs"
    process = project.start(ONE_RUN, folder="killed", start_new_session=True)
    started = chance.randint(1, 11)
    while len(list(logs.rglob("*.log"))) < started and process.poll() is None:
        time.sleep(0.02)
    time.sleep(chance.uniform(0, 0.5))
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    project.run(ONE_RUN, folder="killed")
    for file in (ONE_RUN, f"work/cross_rig/full/models/{BLOCK}/hit_2deg_600rpm_to_bench_0.5mm.safetensors"):
        assert (project.root / "killed" / file).read_bytes() == (finished.root / "work" / file).read_bytes()


def test_a_run_carries_on_after_the_disk_was_full(project, finished):
    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    (project.root / "work/work/cross_rig/full/segments/hit_2deg_600rpm_source.parquet").unlink()
    output = project.run(*SCORES, "--forcerun", "segments", status=1, preexec_fn=small_files_only)
    assert "File too large" in output
    assert "Traceback" not in output
    assert not list((project.root / "work/work").rglob(".*.parquet"))
    project.run(*SCORES)
    assert project.results() == finished.results()


def test_a_second_run_in_the_same_folder_is_refused(project):
    with FileLock(project.root / "work" / ".bearingtwin.lock"):
        assert "another run is working in" in project.run("cross_rig", status=1)


def test_an_incomplete_grid_is_never_summarised(project):
    scores = project.root / "work/work/cross_rig/full/scores/ddc/seed_0/group1_part1/runs.parquet"
    with pytest.raises(BearingtwinError, match="should have 2 runs, but has 1"):
        collect(project.root, [scores, scores], [], [], expected=2)


def test_a_recording_that_two_rigs_share_stops_the_run_before_any_summary(project):
    """No single cut holds both copies, so only the whole study's check can see it."""
    for name, copy in (("Normal_600", "Normal_900"), ("OR2_600", "OR2_900")):
        shutil.copy(project.root / f"raw/hit/{name}.mat", project.root / f"raw/hit/{copy}.mat")
    project.edit(
        "settings.yaml", "{rig: bench, fault_size: 0.7 mm}", "{rig: hit, fault_size: 2 deg, rpm: 900}"
    )
    assert "OR2_900.mat: it is the same recording as" in project.run("cross_rig", status=1)
    left = {path.name for path in (project.root / "work/results").rglob("*.*")}
    assert not left & {"summary.md", "runs.parquet", "cross_rig.html", "table5.md", "figure5.png"}
    assert not [name for name in left if name.endswith(".safetensors")]
    for check in (project.root / "work" / RESULTS).glob("data_check.parquet"):
        assert "duplicate" in DATA_CHECK.read(check)["problem"].to_pylist()


def misspelt_key(project):
    project.edit("settings.yaml", "seeds:", "seed:")
    return "unknown setting 'seed'; did you mean 'seeds'?"


def impossible_value(project):
    project.edit("settings.yaml", "rpm: 600", "rpm: 650")
    return "rig hit has no recording with rpm 650"


def missing_file(project):
    (project.root / "raw/hit/OR2_600.mat").unlink()
    return "OR2_600.mat is missing"


def truncated_file(project):
    os.truncate(project.root / "raw/hit/OR2_600.mat", 5000)
    return "OR2_600.mat is truncated"


@pytest.mark.parametrize("fault", [misspelt_key, impossible_value, missing_file, truncated_file])
def test_bad_input_gives_a_short_message_and_loses_nothing(project, finished, fault):
    cause = fault(project)
    lines = [
        line for line in project.run("cross_rig", status=1).splitlines() if line.strip() and "job" not in line
    ]
    assert len(lines) == 1, lines
    assert cause in lines[0]
    assert project.models("work/work/cross_rig/full") == finished.models(f"work/{RESULTS}")
    # Only the truncated file gets as far as a job, which outdates the summary.
    assert (project.root / "work" / RESULTS / "summary.md").is_file() == (fault is not truncated_file)


@pytest.mark.parametrize("fault", [impossible_value, missing_file])
def test_a_dry_run_gives_the_same_message(project, fault):
    cause = fault(project)
    output = project.run("cross_rig", "--dry-run", status=1)
    assert cause in output.splitlines()[-1]
    assert "Traceback" not in output


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_ends_a_run_without_a_traceback(project, send):
    """A signal to the main process alone stands for one that a job misses as it starts."""
    project.edit("settings.yaml", "steps: 6", "steps: 100000")
    logs = project.root / "work" / "logs" / "cross_rig" / "full" / "train"
    shutil.rmtree(logs)
    process = project.start("cross_rig", start_new_session=True)
    while not list(logs.rglob("*.log")) and process.poll() is None:
        time.sleep(0.02)
    send(process.pid, signal.SIGINT)
    output = process.communicate(timeout=60)[0]
    assert process.returncode == 130, output
    assert "Traceback" not in output
    assert output.splitlines()[-1].startswith("Interrupted")


def test_a_work_folder_that_cannot_be_written_is_named(tmp_path, capsys):
    """No permission stops root, but a file in the folder's place does."""
    (tmp_path / ".snakemake").touch()
    assert main(["run", "demo", "--directory", str(tmp_path)]) == 1
    assert capsys.readouterr().err.startswith(f"error: cannot write in the work folder {tmp_path}")


def test_a_system_without_processor_affinity_can_run(project):
    code = "import os, sys; del os.sched_getaffinity; from bearingtwin.cli.main import main; sys.exit(main())"
    (project.root / "without.py").write_text(code)
    assert "source_only" in project.run("cross_rig", command=("without", "run"))


def test_a_failing_squeue_does_not_count_as_no_jobs(tmp_path, monkeypatch):
    (tmp_path / "squeue").write_text("#!/bin/sh\necho 'Unable to contact slurm controller' >&2\nexit 1\n")
    (tmp_path / "squeue").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    (locks := tmp_path / "locks").mkdir()
    (locks / "0.output.lock").touch()
    with pytest.raises(BearingtwinError, match="Unable to contact slurm controller"):
        hold_work_folder(tmp_path, locks)
    assert (locks / "0.output.lock").exists()
