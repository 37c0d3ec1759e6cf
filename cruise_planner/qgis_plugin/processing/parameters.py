"""The flat settings as Processing parameters, and back."""

from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from cruise_planner.flat_settings import Kind, Setting
from cruise_planner.language import tr
from cruise_planner.sources.options import RoadSource

Parameters = dict[str, Any]


def advanced(parameter: QgsProcessingParameterDefinition) -> QgsProcessingParameterDefinition:
    parameter.setFlags(parameter.flags() | Qgis.ProcessingParameterFlag.Advanced)
    return parameter


def parameter_for(setting: Setting) -> QgsProcessingParameterDefinition:
    name, label = setting.key.upper(), setting.label
    unset = {"defaultValue": setting.default, "optional": setting.default is None}
    match setting.kind:
        case Kind.NUMBER:
            parameter = QgsProcessingParameterNumber(
                name, label, Qgis.ProcessingNumberParameterType.Double, **unset
            )
        case Kind.COUNT:
            parameter = QgsProcessingParameterNumber(
                name, label, Qgis.ProcessingNumberParameterType.Integer, **unset
            )
        case Kind.SWITCH:
            parameter = QgsProcessingParameterBoolean(name, label, setting.default)
        case Kind.CHOICE:
            parameter = QgsProcessingParameterEnum(
                name, label, list(setting.choices), usesStaticStrings=True, **unset
            )
        case Kind.FIELD if setting.owner is RoadSource:
            parameter = QgsProcessingParameterField(
                name, label, parentLayerParameterName="ROADS", optional=True
            )
        case Kind.ENTRIES:
            label = tr("{setting} ({example}, one per line)").format(setting=label, example=setting.example)
            parameter = QgsProcessingParameterString(name, label, multiLine=True, optional=True)
        case _:
            parameter = QgsProcessingParameterString(name, label, optional=True)
    return parameter if setting.is_common else advanced(parameter)


def value_of(
    setting: Setting, algorithm: QgsProcessingAlgorithm, parameters: Parameters, context: QgsProcessingContext
) -> Any:
    """None if it is unset."""
    at = (parameters, setting.key.upper(), context)
    text = algorithm.parameterAsString(*at)
    if not text:
        return None
    match setting.kind:
        case Kind.NUMBER:
            return algorithm.parameterAsDouble(*at)
        case Kind.COUNT:
            return algorithm.parameterAsInt(*at)
        case Kind.SWITCH:
            return algorithm.parameterAsBoolean(*at)
        case Kind.CHOICE:
            return algorithm.parameterAsEnumString(*at)
        case Kind.ENTRIES:
            return lines_of(text)
    return text


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
