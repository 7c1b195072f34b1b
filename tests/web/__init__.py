"""A package, so that the browser and the servers close when its tests end."""
