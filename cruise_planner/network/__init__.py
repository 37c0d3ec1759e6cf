"""Roads as directed segments and the legal turns between them."""
