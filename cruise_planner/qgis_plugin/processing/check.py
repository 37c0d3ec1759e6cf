"""`cruiseplanner:check`."""

from cruise_planner import planner
from cruise_planner.flat_settings import network_settings
from cruise_planner.language import tr
from cruise_planner.qgis_plugin.processing.algorithm import RoadsAlgorithm


class CheckAlgorithm(RoadsAlgorithm):
    main_layer = "problems"
    settings = staticmethod(network_settings)
    compute = staticmethod(planner.check)

    def name(self) -> str:
        return "check"

    def displayName(self) -> str:
        return tr("Check roads")

    def tags(self) -> list[str]:
        return tr("bus,road,network,topology,one-way").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Marks the spots where the road data may mislead a plan: near misses, crossings without a "
            "junction, one-way traps, islands, unknown codes, broken turn restrictions, and closed roads "
            "that a bus line uses. Each point says what is wrong. The roads are not changed."
        )
