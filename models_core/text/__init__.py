"""From reviews' text to sentences, clauses and numbered words."""
