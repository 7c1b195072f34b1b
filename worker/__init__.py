"""The jobs, and the two runners that carry them out."""
