"""Latent rating regression (Wang, Lu and Zhai, KDD 2010).

Equation numbers are those of Wang's manual, "Constraint-free Implementation of LRR".
"""
