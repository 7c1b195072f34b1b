"""One module for each resource. A route parses, calls one thing and returns."""
