import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pyogrio
import pytest
from geopandas.testing import assert_geodataframe_equal
from shapely import MultiPoint, Point

from cruise_planner.errors import CancelledError, InputError
from cruise_planner.outputs.geopackage import layer_writer
from cruise_planner.outputs.geopackage.file import check_output, read_plan, write_plan
from cruise_planner.progress import Progress
from cruise_planner.version import __version__
from tests.outputs.plan_builder import X, Y, layer, small_plan, small_request

EDITOR = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA journal_mode = WAL")
database.execute("CREATE TABLE remarks AS SELECT 'keep me' AS text")
print(flush=True)
input()
"""
KILLED_WRITER = """
import os, sys
from cruise_planner.outputs.geopackage.file import write_plan
from cruise_planner.progress import Progress
from tests.outputs.plan_builder import small_plan

class Killer:
    def show(self, fraction, stage):
        if fraction > 0.5:
            os.kill(os.getpid(), 9)
    def is_cancelled(self):
        return False

write_plan(small_plan(["new"]), sys.argv[1], overwrite=True, progress=Progress(Killer()))
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / "plan.gpkg"
    write_plan(small_plan(), path)
    return path


@pytest.fixture
def old(written, tmp_path):
    """An earlier plan, alone in its folder."""
    (tmp_path / "out").mkdir()
    return shutil.copyfile(written, tmp_path / "out" / "plan.gpkg")


@pytest.fixture
def stays_whole(old):
    before = old.read_bytes()
    yield
    assert old.read_bytes() == before
    assert list(old.parent.iterdir()) == [old]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def start_editing(path):
    editor = subprocess.Popen(
        [sys.executable, "-c", EDITOR, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    editor.stdout.readline()
    return editor


@pytest.mark.parametrize("name", ["plan.gpkg", "公交 线路/O'Brien #1 50%.GPKG", "go!/a;b!c.gpkg"])
def test_a_plan_comes_back_as_it_was_written(tmp_path, name):
    plan, path = small_plan(), tmp_path / name
    path.parent.mkdir(exist_ok=True)
    write_plan(plan, path)
    back = read_plan(path)
    assert list(back.layers) == list(plan.layers)
    for name in plan.layers.keys() - {"convergence"}:
        assert_geodataframe_equal(back.layers[name], plan.layers[name], check_like=True)
    pd.testing.assert_frame_equal(back.layers["convergence"], plan.layers["convergence"])
    assert back.settings == json.loads(json.dumps(plan.settings))
    assert (back.notes, back.credits, back.command) == (plan.notes, plan.credits, "plan")


@pytest.mark.filterwarnings("ignore:Layer 'high' has been declared with non-Z")
@pytest.mark.parametrize("batch_rows", [1, 4000])
def test_every_kind_of_layer_is_read_as_gdal_reads_it(tmp_path, monkeypatch, batch_rows):
    monkeypatch.setattr("cruise_planner.outputs.geopackage.layer_reader._BATCH_ROWS", batch_rows)
    path, points = tmp_path / "plan.gpkg", [Point(X, Y)] * 2
    whole = {kind: pd.array([1, 0], kind) for kind in ("bool", "int32", "int64", "float32", "float64")}
    gaps = {f"some_{kind}": pd.array([1, None], kind) for kind in ("boolean", "Int32", "Int64", "Float32")}
    extra = {
        "plain": layer(points, **whole, **gaps, text=["é", None], blank=None),
        "empty": layer(points, **whole, text="")[:0],
        "dated": layer(points, day=pd.Timestamp("2030-06-01")),
        "high": layer([Point(X, Y, 5)]),
        "shapeless": layer([Point(X, Y), Point(), None]),
        "elsewhere": layer(points).to_crs(4326),
        "mistyped": pd.DataFrame({"count": [1, 2]}),
    }
    write_plan(small_plan(**extra), path)
    sql(path, "UPDATE mistyped SET count = 'two' WHERE count = 2")
    for name, table in read_plan(path).layers.items():
        expected = pyogrio.read_dataframe(path, layer=name)
        pd.testing.assert_frame_equal(table, expected, check_exact=True)
        assert getattr(table, "crs", None) == getattr(expected, "crs", None)


def test_the_run_table_is_one_row_with_versions_inputs_and_seed(written):
    rows = sql(written, "SELECT format_version, product_version, command, inputs, seed FROM run")
    assert rows == [(2, __version__, "plan", '["sample-town"]', 7)]


@pytest.mark.parametrize("rows", [10_000, 10_001])  # a whole number of batches, and one more
def test_every_row_of_a_large_layer_with_its_own_fid_is_written(rows, tmp_path):
    extra = layer([Point(X, Y)] * rows, fid=1, geom="text", number=range(rows))
    write_plan(small_plan(extra=extra), tmp_path / "plan.gpkg")
    assert_geodataframe_equal(read_plan(tmp_path / "plan.gpkg").layers["extra"], extra)


def test_single_and_multipart_shapes_make_one_multipart_layer(tmp_path):
    write_plan(
        small_plan(extra=layer([Point(X, Y), MultiPoint([(X, Y), (X, Y + 1)])])), tmp_path / "plan.gpkg"
    )
    assert list(read_plan(tmp_path / "plan.gpkg").layers["extra"].geom_type) == ["MultiPoint"] * 2


def test_an_empty_layer_keeps_its_geometry_type(tmp_path):
    write_plan(small_plan(problems=layer([], kind="")), tmp_path / "plan.gpkg")
    assert pyogrio.read_info(tmp_path / "plan.gpkg", layer="problems")["geometry_type"] == "Point"


@pytest.mark.usefixtures("stays_whole")
def test_an_existing_file_is_not_replaced_unasked(old):
    with pytest.raises(InputError, match="already exists"):
        write_plan(small_plan(["new"]), old)


def test_overwriting_replaces_the_plan_and_keeps_other_layers_and_their_styles(old):
    pyogrio.write_dataframe(layer([Point(X, Y)], owner="me"), old, "garages")
    sql(old, "INSERT INTO layer_styles (f_table_name, styleQML) VALUES ('garages', 'mine')")
    plan = small_plan(["new"])
    write_plan(replace(plan, layers={"routes": plan.routes}), old, overwrite=True)
    assert set(pyogrio.list_layers(old)[:, 0]) == {"garages", "routes", "run", "layer_styles"}
    assert sql(old, "SELECT owner FROM garages") == [("me",)]
    assert sql(old, "SELECT scheme FROM routes") == [("new",)]
    assert sql(old, "SELECT f_table_name, styleQML = 'mine' FROM layer_styles") == [
        ("garages", 1),
        ("routes", 0),
    ]
    assert sql(old, "SELECT name FROM sqlite_master WHERE name LIKE '%segments%'") == []


def test_overwriting_keeps_a_raster(tmp_path):
    gdal = pytest.importorskip("osgeo.gdal")
    path = tmp_path / "photo.gpkg"
    gdal.UseExceptions()
    with gdal.GetDriverByName("GPKG").Create(str(path), 8, 8) as raster:
        raster.SetGeoTransform([0, 1, 0, 8, 0, -1])
        raster.GetRasterBand(1).Fill(9)
    write_plan(small_plan(), path, overwrite=True)
    assert sql(path, "SELECT count(*) FROM photo") == [(1,)]
    assert len(read_plan(path).routes) == 2


def test_a_layer_of_the_users_with_one_of_our_names_is_refused_before_the_search(tmp_path):
    path = tmp_path / "city.gpkg"
    pyogrio.write_dataframe(layer([Point(X, Y)]), path, "Stops")
    with pytest.raises(InputError, match="would be lost: stops"):
        check_output(path, overwrite=True, layers=["stops", "routes"])
    with pytest.raises(InputError, match="would be lost: stops"):
        write_plan(small_plan(), path, overwrite=True)


def test_an_input_is_refused_as_the_output_under_any_name(old, tmp_path):
    (tmp_path / "link.gpkg").symlink_to(old)
    with pytest.raises(InputError, match="also an input"):
        check_output(tmp_path / "link.gpkg", overwrite=True, request=small_request(old))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("nowhere/plan.gpkg", "does not exist"), ("plan.shp", r"\.gpkg"), ("x" * 300 + ".gpkg", "too long")],
    ids=["folder", "suffix", "length"],
)
def test_an_impossible_name_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        check_output(tmp_path / name, overwrite=True)


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        check_output(old, overwrite=True)


def test_a_cut_off_package_is_neither_read_nor_replaced(old):
    old.write_bytes(old.read_bytes()[:50_000])
    with pytest.raises(InputError, match="Cannot read"):
        read_plan(old)
    with pytest.raises(InputError, match="damaged"):
        write_plan(small_plan(), old, overwrite=True)


@pytest.mark.parametrize("content", [b"", b"some text" * 99])
def test_a_file_that_holds_no_layers_is_replaced_on_request(old, content):
    old.write_bytes(content)
    write_plan(small_plan(["new"]), old, overwrite=True)
    assert list(read_plan(old).routes["scheme"]) == ["new"]


def test_a_file_that_another_program_edits_is_refused(old):
    with start_editing(old) as editor:
        with pytest.raises(InputError, match="is open in"):
            check_output(old, overwrite=True)
        editor.kill()


def test_edits_in_the_log_of_a_crashed_program_are_kept(old):
    with start_editing(old) as editor:
        editor.kill()
    assert old.with_suffix(".gpkg-wal").stat().st_size
    write_plan(small_plan(["new"]), old, overwrite=True)
    assert list(old.parent.iterdir()) == [old]
    assert sql(old, "SELECT text, scheme FROM remarks, routes") == [("keep me", "new")]


def test_the_log_of_a_deleted_file_does_not_spoil_the_new_one(old):
    with start_editing(old) as editor:
        editor.kill()
    old.unlink()
    write_plan(small_plan(["new"]), old)
    assert sql(old, "PRAGMA integrity_check") == [("ok",)]
    assert sql(old, "SELECT name FROM sqlite_master WHERE name = 'remarks'") == []


@pytest.mark.usefixtures("stays_whole")
@pytest.mark.parametrize("interruption", [KeyboardInterrupt, CancelledError])
def test_an_interrupted_write_changes_nothing(old, interruption):
    class Interrupter:
        def show(self, fraction, stage):
            if fraction > 0.5:
                raise interruption

        def is_cancelled(self):
            return False

    with pytest.raises(interruption):
        write_plan(small_plan(["new"]), old, overwrite=True, progress=Progress(Interrupter()))


@pytest.mark.usefixtures("stays_whole")
def test_a_killed_write_changes_nothing(old, tmp_path, pytestconfig):
    command = [sys.executable, "-c", KILLED_WRITER, old]
    killed = subprocess.run(command, cwd=pytestconfig.rootpath, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert killed.returncode == -signal.SIGKILL


@pytest.mark.usefixtures("stays_whole")
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("room", [0.5, 1.1, 2.0])
def test_running_out_of_room_changes_nothing(old, room):
    plan = small_plan(extra=layer([Point(X, Y)] * 5000, text="x" * 200))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room * old.stat().st_size), usual[1]))
    try:
        with pytest.raises(InputError, match="Nothing was changed"):
            write_plan(plan, old, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_newer_format_is_neither_read_nor_replaced(old):
    sql(old, "UPDATE run SET format_version = 99")
    with pytest.raises(InputError, match="format version 99"):
        read_plan(old)
    with pytest.raises(InputError, match="format version 99"):
        check_output(old, overwrite=True)


def test_reading_what_is_no_plan_says_so_and_creates_nothing(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_plan(tmp_path / "missing.gpkg")
    assert not list(tmp_path.iterdir())
    pyogrio.write_dataframe(layer([Point(X, Y)]), tmp_path / "city.gpkg")
    with pytest.raises(InputError, match="holds no plan"):
        read_plan(tmp_path / "city.gpkg")


def test_no_temporary_name_is_sought_in_the_users_folder(tmp_path, monkeypatch):
    """Windows reports a folder that may not be written to as `tempfile` expects of a name in use."""
    attempts, real_open = [], os.open

    def refusing(path, *arguments, **options):
        if str(path).startswith(str(tmp_path)):
            attempts.append(sys._getframe(1).f_globals["__name__"])
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", refusing)
    with pytest.raises(InputError, match="Permission denied"):
        check_output(tmp_path / "plan.gpkg", overwrite=False)
    assert len(attempts) == 1
    assert attempts != ["tempfile"]


def test_layers_written_as_sql_are_those_that_gdal_writes(tmp_path, monkeypatch):
    columns = {
        "fid": [7, 7],
        'a "name"; --': ["'); DROP TABLE x", None],
        "none": pd.Series([None, None], dtype=object),
        "real": [float("nan"), -0.5],
        "count": pd.array([None, 2**40], dtype="Int64"),
        "small": pd.Series([1, 2], dtype="int32"),
        "flag": [True, False],
        "maybe": pd.array([None, True], dtype="boolean"),
    }
    points = layer([Point(X, Y), Point(X + 5, Y + 9)], **columns)
    areas = points.set_geometry(points.buffer(3))
    layers = {
        "first": points,
        "points": points,
        "areas": areas,
        "stops": points[:0],
        "table": pd.DataFrame(columns),
    }
    layers |= {"lonlat": points.to_crs(4326), "more_lonlat": areas.to_crs(4326)}
    layer_writer.write_layers(layers, ours := tmp_path / "ours.gpkg", Progress())
    monkeypatch.setattr(layer_writer, "_is_plain", lambda _: False)
    layer_writer.write_layers(layers, gdals := tmp_path / "gdals.gpkg", Progress())
    assert len(sql(ours, "SELECT * FROM gpkg_ogr_contents")) == 2  # which GDAL wrote
    for statement in (
        *(f"PRAGMA table_info([{name}])" for name in layers),
        *(f"SELECT * FROM [{name}]" for name in layers),
        "SELECT * FROM gpkg_geometry_columns ORDER BY table_name",
        "SELECT table_name, data_type, round(min_x), round(max_y), srs_id FROM gpkg_contents ORDER BY 1",
    ):
        assert sql(ours, statement) == sql(gdals, statement), statement
