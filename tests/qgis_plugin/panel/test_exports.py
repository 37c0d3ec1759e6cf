import zipfile
from dataclasses import replace

import processing
import pytest
from qgis.core import QgsLayoutExporter, QgsProcessingException
from qgis.PyQt.QtCore import QDate

from cruise_planner import FeedSettings, read_plan
from cruise_planner.qgis_plugin.panel.results.runs import nodes_in, plan_groups
from cruise_planner.qgis_plugin.print_layout import Sheet, add_layout


def test_the_report_the_spreadsheet_and_the_gpx_are_written(user, run, tmp_path):
    files = {
        "Report": ("a.html", "ridership"),
        "Spreadsheet": ("a.csv", "demand"),
        "GPX": ("a.gpx", "<trkpt"),
    }
    for entry, (name, text) in files.items():
        user.pick(user.panel.runs.export.menu(), entry)
        if entry != "Spreadsheet":  # which has no settings
            user.confirm()
        user.name_file(tmp_path / name)
        assert text in (tmp_path / name).read_text(encoding="utf-8")


def test_a_feed_takes_the_dialogs_answers_and_its_notes_are_shown(user, run, tmp_path):
    user.pick(user.panel.runs.export.menu(), "GTFS")
    dialog = user.dialog
    rows = dialog.rows[FeedSettings]
    assert rows["timezone"].text() == "America/New_York"
    rows["timezone"].setText("Atlantis")
    user.confirm()
    assert "no time zone" in dialog.alert.text()
    rows["timezone"].setText("America/Toronto")
    assert rows["language"].text() == "zh"  # as the streets are named
    rows["language"].setText("fr-CA")
    rows["agency_name"].setText("Town Buses")
    rows["start_date"].setDate(QDate(2030, 6, 1))
    rows["days"].setValue(30)
    user.confirm()
    user.name_file(tmp_path / "feed")
    with zipfile.ZipFile(tmp_path / "feed.zip") as feed:
        assert "Town Buses,https://example.org,America/Toronto" in feed.read("agency.txt").decode()
        assert ",fr-CA,20300601,20300630" in feed.read("feed_info.txt").decode()
    assert "example.org" in user.message

    user.pick(user.panel.runs.export.menu(), "GTFS")
    assert user.dialog.rows[FeedSettings]["agency_name"].text() == "Town Buses"
    user.dialog.reject()


def test_the_layout_is_complete_and_keeps_names_as_text(user, run, project):
    name = "<b>[% 6 * 7 %] $CURRENT_DATE"
    user.pick(user.panel.runs.export.menu(), "Choose the proposal")
    user.dialog.name.setText(name)
    user.confirm()
    user.wait()
    for _ in range(2):
        user.pick(user.panel.runs.export.menu(), "Print layout")
    assert [layout.name() for layout in project.layoutManager().layouts()] == [name, f"{name} (2)"]
    user.panel.runs.remove.click()
    layout = project.layoutManager().layoutByName(name)
    model = layout.itemById("legend").model()
    legend = [model.data(model.index(at, 0), 0) for at in range(model.rowCount())]
    shown = [" ".join(text.replace("\N{ZERO WIDTH SPACE}", "").split()) for text in legend]
    assert name in shown
    assert layout.itemById("title").currentText().replace("\N{ZERO WIDTH SPACE}", "") == name
    assert layout.itemById("stops 1").currentText().startswith("1  ")
    assert {"Stops", "Depot", "Streets"} <= {layer.name() for layer in layout.itemById("map").layers()}
    assert "not a ridership forecast" in layout.itemById("notes").currentText()
    assert "OpenStreetMap" in layout.itemById("notes").currentText()
    row = {
        title.content(): cell.content()
        for title, cell in zip(*layout.multiFrames()[0].tableContents(), strict=True)
    }
    assert (row["Option"].replace("\n", " "), row["Places"]) == (name, str(run.routes[0]["pois_walk"]))
    assert layout.itemById("scale").linkedMap() is layout.itemById("north").linkedMap() is not None
    assert layout.pageCollection().pageCount() == 1
    assert not QgsLayoutExporter(layout).renderPageToImage(0, dpi=30).isNull()


def test_a_long_comparison_goes_on_to_another_page(user, run, project):
    rows = [[f"Line {number}", "1"] for number in range(30)]
    sheet = replace(Sheet.of(run.plan), table=rows, stops=[f"{number}  Stop" for number in range(100)])
    layout = add_layout(project, run.path, plan_groups(project)[run.path], sheet, "Long")
    assert layout.pageCollection().pageCount() == 3
    assert (layout.multiFrames()[0].frames()[-1].page(), layout.itemById("stops 2").page()) == (1, 2)


def test_the_chosen_proposal_takes_the_place_of_its_run(user, run, project):
    title, menu = plan_groups(project)[run.path].name(), user.panel.runs.export.menu()
    user.pick(menu, "Choose the proposal (now: Loop via")
    user.dialog.name.setText("Town & Gown")
    user.confirm()
    user.wait()
    ((path, group),) = plan_groups(project).items()
    assert (group.name(), read_plan(path).proposed, user.compare.run.path) == (title, (1,), path)
    row = user.compare.routes.topLevelItem(0).child(0)
    assert (row.text(0), row.font(0).bold()) == ("Town & Gown", True)


def test_processing_makes_the_layout_and_replaces_no_pdf_unasked(user, run, project, tmp_path):
    project.clear()
    parameters = {"PLAN": str(run.path), "TITLE": "Loop", "PDF": str(tmp_path / "loop.pdf")}
    assert processing.run("cruiseplanner:layout", parameters)["LAYOUT"] == "Loop"
    assert (
        processing.run("cruiseplanner:layout", {"PLAN": str(run.path), "PROPOSAL_NAME": "A"})["LAYOUT"] == "A"
    )
    assert project.layoutManager().layoutByName("Loop").itemById("map").layers()
    assert (tmp_path / "loop.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(QgsProcessingException, match="already exists"):
        processing.run("cruiseplanner:layout", parameters)


def test_a_stop_renamed_on_the_map_is_exported_and_a_deleted_one_is_refused(user, run, project, tmp_path):
    stops, menu = (
        next(nodes_in(plan_groups(project)[run.path], "stops")).layer(),
        user.panel.runs.export.menu(),
    )
    first = next(stops.getFeatures()).id()
    stops.startEditing()
    stops.changeAttributeValue(first, stops.fields().indexOf("name"), "Old Mill")
    user.pick(menu, "Report")
    assert "unsaved edits" in user.message
    assert stops.commitChanges()
    user.pick(menu, "Report")
    user.confirm()
    user.name_file(tmp_path / "renamed.html")
    assert "Old Mill" in (tmp_path / "renamed.html").read_text(encoding="utf-8")

    stops.startEditing()
    stops.deleteFeature(first)
    assert stops.commitChanges()
    user.pick(menu, "Print layout")
    assert "stops was edited" in user.message
    user.pick(menu, "Report")
    user.confirm()
    user.name_file(tmp_path / "fewer.html")
    assert not (tmp_path / "fewer.html").exists()
    with pytest.raises(QgsProcessingException, match="stops was edited"):
        processing.run(
            "cruiseplanner:export", {"PLAN": str(run.path), "REPORT": str(tmp_path / "fewer.html")}
        )
