"""Jinja2 templates for pages, Markdown and email, with their CSS and JavaScript."""
