"""The commands of `cruise-planner`, one module each, and their terminal output."""
