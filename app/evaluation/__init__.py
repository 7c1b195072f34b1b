"""An evaluation's result, and how it is shown: as tables, as plots and as one HTML page."""
