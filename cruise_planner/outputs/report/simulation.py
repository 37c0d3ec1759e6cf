"""Loop or dial-a-ride: the simulations that go with the plan."""

from collections.abc import Iterator

from cruise_planner.language import tr
from cruise_planner.outputs.demand_chart import demand_chart, demand_curves
from cruise_planner.outputs.drawing import svg
from cruise_planner.outputs.exported_routes import service_of
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import remark, section, table
from cruise_planner.outputs.simulation import findings, fleet_table, mode_table, simulated_route

_CHARTED = ("door_min", "served_share")


def simulations(proposal: Proposal) -> Iterator[Content]:
    names = {look.route_id: look.label for option in proposal.compared for look in option.looks}
    for stored in proposal.plan.simulations:
        result = stored.shown_in(service_of(proposal.plan).units)
        lead, *rest = findings(result, names.get(simulated_route(proposal.plan, result) or 0, ""))
        curves = [own for key, own in demand_curves(result).items() if key in _CHARTED]
        charts = [tag("figure", svg(demand_chart(own, 400, 240), own.title, "chart")) for own in curves]
        has_switch = any(own.crossover for own in curves)
        tables = [table(rows[0], rows[1:], {0}) for rows in (mode_table(result), fleet_table(result)) if rows]
        about = tr(
            "The same requests and buses were simulated in each mode, with a longest wait of {wait:g} min. A "
            "cruising bus follows the route, is hailed along it, and turns off where it has time. From door "
            "to door, a refused request counts as that wait and then a walk all the way, or the longest "
            "ride. ± is the deviation between days."
        )
        yield section(
            tr("Fixed route or dial-a-ride?"),
            tag("p", lead),
            tag("ul", [tag("li", sentence) for sentence in rest]),
            tag("div", charts, class_="pair"),
            [remark(tr("The upright line is where the fixed route wins"))] * has_switch,
            tag("div", tables, class_="dense"),
            remark(about.format(wait=result.settings["max_wait_minutes"])),
        )
