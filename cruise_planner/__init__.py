"""Design bus cruise routes that a real bus can legally drive."""
