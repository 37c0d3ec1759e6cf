"""Reward schemes and the score of a route."""
