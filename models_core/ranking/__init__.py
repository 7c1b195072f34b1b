"""Candidate scores and their blend."""
