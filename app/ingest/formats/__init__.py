"""One reader for each form of file. All give a `Table` of strings."""
