"""A plan as one HTML file that needs no network and prints well."""

from cruise_planner.outputs.report.page import write_report

__all__ = ["write_report"]
