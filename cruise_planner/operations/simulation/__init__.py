"""A day of requests, served by a fixed route, a cruising bus or a dial-a-ride. See docs/simulate.md."""
