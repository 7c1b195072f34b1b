"""Aspects: which there are, and what each clause, review and item says about them."""
