"""`cruiseplanner:plan`."""

from qgis.core import (
    Qgis,
    QgsProcessingContext,
    QgsProcessingParameterEnum,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterPoint,
    QgsProcessingParameterString,
)

from cruise_planner import planner
from cruise_planner.flat_settings import plan_request, plan_settings
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.qgis_plugin.processing.algorithm import RoadsAlgorithm
from cruise_planner.qgis_plugin.processing.inputs import location_of
from cruise_planner.qgis_plugin.processing.parameters import Parameters, advanced, lines_of
from cruise_planner.request.plan_request import NetworkRequest, PlanRequest
from cruise_planner.rewards.scheme_file import PRESETS


class PlanAlgorithm(RoadsAlgorithm):
    main_layer = "routes"
    settings = staticmethod(plan_settings)
    compute = staticmethod(planner.plan)

    def name(self) -> str:
        return "plan"

    def displayName(self) -> str:
        return tr("Plan bus loops")

    def tags(self) -> list[str]:
        return tr("bus,route,loop,transit,cruise,Q-learning").split(",")

    def shortHelpString(self) -> str:
        paragraphs = (
            tr("Plans one loop per scheme from the depot. Each is legal for a bus, lap after lap."),
            tr(
                "Give a roads layer with POI layers or tables, or an OSM file, which brings its own POIs and "
                "turn restrictions. Click the depot on the map and set the budget. Only the paper method "
                "runs without a budget, and its routes may not return."
            ),
            tr(
                "By default there are three schemes: express prefers fast roads, arterial keeps to main "
                "streets, and demand goes where the POIs are. The log compares the routes and lists what "
                "was assumed about the data."
            ),
        )
        return "\n".join(paragraphs)

    def add_own_parameters(self) -> None:
        tables = Qgis.ProcessingSourceType.Vector
        self.addParameter(
            QgsProcessingParameterMultipleLayers("POIS", tr("POI layers or tables"), tables, optional=True)
        )
        self.addParameter(QgsProcessingParameterPoint("DEPOT", tr("Depot")))
        self.addParameter(
            QgsProcessingParameterEnum(
                "SCHEMES",
                tr("Schemes (the method's own three if unset)"),
                list(PRESETS),
                allowMultiple=True,
                optional=True,
                usesStaticStrings=True,
            )
        )
        files = QgsProcessingParameterString(
            "SCHEME_FILES", tr("Scheme files, one per line"), multiLine=True, optional=True
        )
        self.addParameter(advanced(files))

    def take_own_inputs(self, parameters: Parameters, context: QgsProcessingContext) -> None:
        self._places = self.sources("POIS", parameters, context)
        point = self.parameterAsPoint(parameters, "DEPOT", context)
        self._depot = location_of(point, self.parameterAsPointCrs(parameters, "DEPOT", context), context)
        presets = (
            self.parameterAsEnumStrings(parameters, "SCHEMES", context) if parameters.get("SCHEMES") else []
        )
        self._schemes = [*presets, *lines_of(self.parameterAsString(parameters, "SCHEME_FILES", context))]

    def request(self, network: NetworkRequest, progress: Progress) -> PlanRequest:
        places = [source(progress) for source in self._places]
        return plan_request(self.values, network, depot=self._depot, places=places, schemes=self._schemes)
