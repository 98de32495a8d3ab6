"""The site generators that apply the theme to composed pages."""
