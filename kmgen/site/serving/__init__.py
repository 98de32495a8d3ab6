"""`kmgen serve`: serve the site on loopback, and rebuild it when notes change."""
