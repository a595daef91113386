"""Drawings and the HTML page, for both programs. Nothing here knows about mining."""
