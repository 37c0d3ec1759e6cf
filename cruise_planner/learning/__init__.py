"""A finite decision process, and the ways to solve one."""
