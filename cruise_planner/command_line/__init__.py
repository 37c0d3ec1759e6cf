"""The commands of `cruise-planner`, and their terminal output."""
