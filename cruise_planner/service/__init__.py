"""What turns a route into a service."""
