"""Finds the aspects that reviewers rate, for a site that gives no seed words."""

from models_core.aspects.discovery.choice import discover_seeds

__all__ = ["discover_seeds"]
