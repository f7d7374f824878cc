"""Small work folders, and the command run on them as a user would."""

import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import toy
from hatchling.builders.wheel import WheelBuilder
from scipy.io import savemat, wavfile

ROOT = Path(__file__).resolve().parents[1]
PRODUCT = ("Snakefile", "config.yaml", "envs", "modelica", "profiles", "rules", "scripts", "src")
RESULTS = "results/cross_rig/full"
SCORES = (f"{RESULTS}/runs.parquet", f"{RESULTS}/provenance.json")

# Two blocks: from files to a simulated rig, and from another defect size of that rig to the same.
# The two sizes share a healthy simulation, so the second block adapts to a table of its own.
CONFIG = """\
simulated_rigs:
  four_states: {base: {seconds: 0.2}}
  bench:
    base: {seconds: 0.8, rpm: 1400}
    faults: [healthy, outer]
    grid: {defect.width_mm: [0.5, 0.7]}
cross_rig:
  classes: [healthy, outer]
  tasks:
    - {source: {rig: hit, fault_size: 2 deg, rpm: 600}, target: {rig: bench, fault_size: 0.5 mm}}
    - {source: {rig: bench, fault_size: 0.7 mm}, target: {rig: bench, fault_size: 0.5 mm}}
  source_windows_per_class: 12
  target_windows_per_class: 12
  methods: [source_only, ddc]
  seeds: 1
  training: {steps: 6, batch_size: 8}
  adaptation: {trade_off: 1.0, warm_up_steps: 0}
  tsne_tasks: []
plots: {dpi: 50, class_colours: {outer: "#009E73"}}
"""


@dataclass
class Project:
    """A copy of the product, a folder of raw files and a config, all of which a test may edit."""

    root: Path

    @classmethod
    def new(cls, root, config=CONFIG):
        for name in PRODUCT:
            (root / "product").mkdir(exist_ok=True)
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy2
            copy(ROOT / name, root / "product" / name)
        (root / "raw" / "hit").mkdir(parents=True)
        (root / "settings.yaml").write_text(config)
        project = cls(root)
        project.record("Normal_600", "healthy")
        project.record("OR2_600", "outer")
        return project

    def copy(self, root):
        shutil.copytree(self.root, root, dirs_exist_ok=True)
        return Project(root)

    def record(self, name, label, seed=0):
        path = self.root / "raw" / "hit" / f"{name}.mat"
        savemat(path, {"z": toy.vibration(label, 600, rate=51200, seconds=1, seed=seed)})
        return path

    def edit(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new))

    def start(self, *arguments, folder="work", command=("bearingtwin", "run"), **options):
        paths = {"PYTHONPATH": str(self.root / "product" / "src"), "BEARINGTWIN_DATA": str(self.root / "raw")}
        return subprocess.Popen(
            [
                sys.executable,
                "-m",
                *command,
                *arguments,
                "--directory",
                folder,
                "--configfile",
                "settings.yaml",
            ],
            cwd=self.root,
            env=os.environ | paths,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options,
        )

    def run(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert process.returncode == status, output
        return output

    def jobs(self, *arguments, **options):
        """Run, and name the jobs that ran by their logs."""
        logs = self.root / "work" / "logs"
        before = {path: path.stat().st_mtime_ns for path in logs.rglob("*.log")}
        self.output = self.run(*arguments, **options)
        ran = [path for path in logs.rglob("*.log") if before.get(path) != path.stat().st_mtime_ns]
        return {str(path.relative_to(logs).with_suffix("")).removeprefix("cross_rig/full/") for path in ran}

    def models(self, folder):
        """The bytes of each model under `folder`."""
        files = (self.root / folder).rglob("[!.]*.safetensors")
        return {str(path.relative_to(self.root / folder)): path.read_bytes() for path in files}

    def results(self, folder="work"):
        """The bytes of the weights and predictions."""
        predictions = self.root / folder / RESULTS / "predictions.parquet"
        return self.models(f"{folder}/{RESULTS}") | {predictions.name: predictions.read_bytes()}


OWN_CODE = """\
recordings: sheet.csv
cross_rig:
  tasks: [{source: {rig: lab}, target: {rig: plant}}]
  source_windows_per_class: 20
  target_windows_per_class: 20
  methods: [source_only, mine.py:DANN]
  method_settings: {DANN: {trade_off: 5e-1}}
  training:
    {network: mine.py:CNN, network_settings: {width: 8}, steps: 60, batch_size: 16, learning_rate: 5e-3}
  seeds: 1
plots: {dpi: 50}
"""


class Installed:
    """The wheel, unpacked as pip would, and an empty folder to work in."""

    def __init__(self, root):
        (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(root), versions=["standard"])
        self.site, self.folder = root / "site", root / "empty"
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(self.site)
        self.folder.mkdir()
        self._files = set(self.site.rglob("*"))

    @classmethod
    def with_own_code(cls, root):
        """Two rigs, the manual's mine.py, and a config that names both."""
        user, rows = cls(root), ["file,rig,label,rpm"]
        for seed, (rig, label) in enumerate(
            (rig, label) for rig in ("lab", "plant") for label in toy.CLASSES
        ):
            wavfile.write(user.folder / f"{seed}.wav", 12_000, toy.vibration(label, seed=seed))
            rows.append(f"{seed}.wav,{rig},{label},1500")
        (user.folder / "sheet.csv").write_text("\n".join(rows))
        (user.folder / "config.yaml").write_text(OWN_CODE)
        shutil.copy(ROOT / "docs" / "examples" / "mine.py", user.folder)
        return user

    def python(self, *arguments, status=0):
        environment = os.environ | {"PYTHONPATH": str(self.site), "PYTHONDONTWRITEBYTECODE": "1"}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run([sys.executable, *arguments], cwd=self.folder, env=environment, **options)
        assert done.returncode == status, done.stdout
        return done.stdout

    def run(self, *arguments, status=0):
        return self.python("-m", "bearingtwin", *arguments, status=status)

    def installation_is_unchanged(self):
        return set(self.site.rglob("*")) == self._files
