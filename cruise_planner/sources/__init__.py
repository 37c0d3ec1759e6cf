"""Files, layers and downloads, read into roads and places in metres."""
