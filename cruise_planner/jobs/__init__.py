"""The steps behind each entry point of `planner`."""
