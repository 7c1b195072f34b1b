"""Users' files and requests to validated, stored reviews and items."""
