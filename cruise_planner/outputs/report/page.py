"""The report as a whole: its sections, in order."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import tostring  # nosec B405

from cruise_planner.cores import Job, on_cores
from cruise_planner.language import tr
from cruise_planner.outputs.exports import REPORT
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.alternatives import alternatives, other_budgets, todays_lines
from cruise_planner.outputs.report.assumptions import method
from cruise_planner.outputs.report.gains import key_times, who_gains
from cruise_planner.outputs.report.opening import opening
from cruise_planner.outputs.report.route_pages import route_details, stop_map
from cruise_planner.outputs.report.simulation import simulations
from cruise_planner.outputs.report.timetable import timetables
from cruise_planner.progress import UNWATCHED, Progress

# After the opening and the stop maps. Each yields its `elements.section`s, if the plan has anything for it.
SECTIONS: list[Callable[[Proposal], Iterator[Content]]] = [
    key_times,
    who_gains,
    timetables,
    simulations,
    alternatives,
    todays_lines,
    other_budgets,
    method,
    route_details,
]
_LOADS_NOTHING = "default-src 'none'; style-src 'unsafe-inline'"


def write_report(
    plan: Plan, path: str | Path, *, overwrite: bool = False, title: str = "", progress: Progress = UNWATCHED
) -> None:
    """Of the option that `propose` chose, or else of the one that leads."""
    proposal = Proposal.to_export(plan)
    title = title or (tr("Bus service review") if proposal.option.is_today else tr("Bus service proposal"))
    with REPORT.draft(plan, path, overwrite=overwrite) as draft:
        # The opening loads matplotlib and its fonts, once for all cores.
        body = [opening(proposal, title), on_cores(_parts(proposal), progress)]
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", **{"http-equiv": "Content-Security-Policy", "content": _LOADS_NOTHING}),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", f"{title}: {proposal.option.name}"),
            tag("style", Path(__file__).with_name("style.css").read_text(encoding="utf-8")),
        )
        # A translation gives its own language code, from which browsers choose the forms of characters.
        page = tostring(tag("html", head, tag("body", body), lang=tr("en")), "unicode", "html")
        draft.write_text(f"<!DOCTYPE html>\n{page}\n", encoding="utf-8")
        progress.check()


def _parts(proposal: Proposal) -> list[Job[Content]]:
    def written(sections: Iterable[Content], progress: Progress) -> Content:
        done = []
        for section in sections:
            progress.check()
            done.append(section)
        return done

    maps = (map(stop_map, [route]) for route in proposal.routes)
    return [partial(written, lazy) for lazy in (*maps, *(sections(proposal) for sections in SECTIONS))]
