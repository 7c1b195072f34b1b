"""The LARA package's files, as text in and text out. A bad file raises ValueError with its line."""
