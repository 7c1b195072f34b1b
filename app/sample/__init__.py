"""A generated catalogue of invented films, for `jmars demo`. It backs no claim of accuracy."""
