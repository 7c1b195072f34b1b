"""HTTP: thin routes, and the guards that every request passes."""
