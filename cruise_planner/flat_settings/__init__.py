"""Each tool as one flat list of settings, from which the command line and Processing make their forms."""
