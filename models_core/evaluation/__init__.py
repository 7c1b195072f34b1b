"""The experiments of the JMARS and LARA papers, on any reviews.

`plan` lists the cells of an evaluation, `outcomes.run_cell` fits and measures one, and `summary`
sets their outcomes side by side. Cells share nothing, so any host can run any of them.
"""
