"""results/ shows only what the present config gives, and a user's own files in it are never lost."""

from projects import RESULTS

from bearingtwin.workflow.publishing import publish, withdraw

TASK = "hit_2deg_600rpm_to_bench_0.5mm"


def test_a_removed_method_leaves_the_results_and_comes_back_untrained(project, finished):
    results = project.root / "work" / RESULTS
    mine = [
        "figures/mine.png",
        "tables/notes.md",
        "models/source_only/best.safetensors",
        f"tsne/{TASK}/mine.png",
    ]
    for name in mine:
        (results / name).write_bytes(name.encode())
    (results / "tables/table5.tex").write_text("my caption")

    project.edit("settings.yaml", "[source_only, ddc]", "[ddc]")
    project.run("cross_rig")
    left = [path.relative_to(results).as_posix() for path in results.rglob("*.*")]
    assert [name for name in left if "source_only" in name] == [mine[2]]
    page = (project.root / "work/results/cross_rig.html").read_text()
    assert not [
        word for word in ("source_only_seed", "notes", "mine") if f"{word}." in page or f'{word}"' in page
    ]

    project.edit("settings.yaml", "[ddc]", "[source_only, ddc]")
    assert not [job for job in project.jobs("cross_rig") if job.startswith(("train", "evaluate", "embed"))]
    assert project.results() == finished.results() | {mine[2]: mine[2].encode()}
    assert (results / f"tsne/{TASK}/source_only_seed_0.png").is_file()
    assert [(results / name).read_bytes() for name in mine] == [name.encode() for name in mine]
    assert (results / "tables/table5.edited.tex").read_text() == "my caption"


def test_a_run_of_one_file_clears_what_it_outdates(project):
    project.edit("settings.yaml", "steps: 6", "steps: 1")
    project.run(f"{RESULTS}/runs.parquet")
    left = {path.name for path in (project.root / "work/results").rglob("*.*")}
    assert "runs.parquet" in left
    assert not left & {"summary.md", "cross_rig.html", "table5.csv", "figure5.png", "source_only_seed_0.png"}


def test_each_edit_of_a_published_file_is_kept(tmp_path):
    (made := tmp_path / "made").mkdir()
    (made / "a.csv").write_text("ours")
    for edit in ("first", "second"):
        publish(tmp_path / "tables", {"": made})
        (tmp_path / "tables" / "a.csv").write_text(edit)
    withdraw(tmp_path / "tables")
    kept = {path.name: path.read_text() for path in (tmp_path / "tables").iterdir()}
    assert kept == {"a.edited.csv": "first", "a.edited1.csv": "second"}
    assert (made / "a.csv").read_text() == "ours"
