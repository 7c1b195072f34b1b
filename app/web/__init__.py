"""The console and the web component: static files that use only the public API."""
