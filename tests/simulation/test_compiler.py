"""Compiling, and the Modelica library as a library."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from simulation.helpers import GEOMETRIES, bench

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation import compiler, library
from bearingtwin.simulation.compiler import compiled, run_script
from bearingtwin.simulation.executable import read_result
from bearingtwin.simulation.run import integrate, simulate
from bearingtwin.simulation.toolchain import openmodelica

DEFECT_MODEL = "TestBearings/Components/DefectModel"


@pytest.fixture
def own_library(monkeypatch, tmp_path):
    """A copy of the library to edit, with an empty cache of models. Both paths hold a space."""
    toolchain = openmodelica().omc.parents[1]
    copy = shutil.copytree(library.LIBRARY, tmp_path / "my files" / library.LIBRARY.name)
    (copy.parent / toolchain.name).symlink_to(toolchain)
    monkeypatch.setenv("BEARINGTWIN_CACHE", str(copy.parent))
    monkeypatch.setattr(library, "LIBRARY", copy)
    monkeypatch.setattr(compiler, "LIBRARY", copy)
    library.shapes.cache_clear()
    yield copy
    library.shapes.cache_clear()


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_one_executable_serves_every_geometry_and_defect(monkeypatch):
    compiled("bearing-1")
    monkeypatch.setattr(compiler, "run_script", None)
    defects = [{"location": "inner"}, {"location": "ball", "shape": "ramps"}, {"shape": "half_sine"}]
    for geometry, defect in zip(GEOMETRIES.values(), defects, strict=True):
        assert len(simulate(bench(bearing=geometry, defects=[defect], seconds=0.01)).time) == 120


def test_new_shape_is_one_file_and_one_line(own_library):
    (own_library / DEFECT_MODEL / "Shapes" / "half_deep.mo").write_text("""
        within VirtualBench.TestBearings.Components.DefectModel.Shapes;
        function half_deep
          extends PartialShape;
        algorithm
          share := rectangle(offset, edge)/2;
        end half_deep;
    """)
    line = '  elseif shape == "half_deep" then share := Shapes.half_deep(offset, edge);\n'
    replace(own_library / DEFECT_MODEL / "profile.mo", "  else\n", f"{line}  else\n")
    simulation = bench(defects=[{"shape": "half_deep", "width_mm": 0.5, "depth_mm": 0.002}], seconds=0.05)
    (released,) = integrate(simulation, ["bearing.defects[1].released"]).values()
    assert released.max() == pytest.approx(0.002e-3 / 2)

    # The cache is keyed by the source, so it does not hide a later mistake.
    replace(own_library / DEFECT_MODEL / "Shapes" / "half_deep.mo", "offset", "ofset")
    with pytest.raises(BearingtwinError, match=r"cannot compile the bench: .*ofset"):
        compiled("bearing-1")


@pytest.mark.parametrize(
    "structure", ["", "rig-1", "general-1", "bearing-1)); system(", "../bearing-1", "bearing-1\n"]
)
def test_structure_is_never_code(structure):
    with pytest.raises(BearingtwinError, match="structure: "):
        compiled(structure)


def test_named_bearings_plug_into_the_examples(tmp_path):
    """As a Modelica engineer would use the library: by redeclaring."""
    bench_of = "VirtualBench.Examples.{}(redeclare VirtualBench.TestBearings.{} bearing{})".format
    model = f"""
        model Three
          {bench_of("BareBearing healthy", "Healthy", "")};
          {bench_of("TestBench race", "RaceDefect", "(onInnerRace = true, nDefects = 2)")};
          {bench_of("BareBearing ball", "BallDefect", "")};
        end Three;
    """
    script = (
        f'loadString("{model}"); simulate(Three, stopTime=0.2, numberOfIntervals=10000, method="rungekutta");'
    )
    log = run_script(script, openmodelica(), tmp_path)
    assert "finished successfully" in log
    assert "Warning" not in log
    names = [f"{name}.acceleration" for name in ("healthy", "race", "ball")]
    healthy, race, ball = (
        np.abs(x[5000:]).max() for x in read_result(tmp_path / "Three_res.mat", names).values()
    )
    assert min(race, ball) > 100 * healthy


@pytest.mark.parametrize("structure", ["bearing-1", "bench-1", "general-bearing-2"])
def test_models_raise_no_events(structure):
    description = ElementTree.parse(compiled(structure).with_name("Bench_init.xml")).getroot()
    assert description.attrib["numberOfEventIndicators"] == "0"


def test_package_orders_list_every_class():
    for order in library.LIBRARY.rglob("package.order"):
        classes = {path.stem for path in order.parent.iterdir()} - {"package"}
        assert classes == set(order.read_text().split()) - {"pi", "gravity"}, order
