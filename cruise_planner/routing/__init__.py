"""The searches that turn rewards into routes."""
