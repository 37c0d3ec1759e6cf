"""The planner's dock panel."""
