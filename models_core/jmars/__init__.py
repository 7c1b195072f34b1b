"""JMARS (Diao et al., KDD 2014). Equation and section numbers are that paper's."""
