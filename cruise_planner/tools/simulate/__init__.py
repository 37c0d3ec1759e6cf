"""Simulates a day on a route of a plan."""
