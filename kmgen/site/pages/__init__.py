"""The HTML content of the site's pages, without the theme."""
