"""The `jmars` command."""
