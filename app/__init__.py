"""The service: store, import, serving, HTTP and commands."""
