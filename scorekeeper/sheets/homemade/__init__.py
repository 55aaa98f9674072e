"""Reads the sheets that people keep themselves. docs/development.md explains the steps."""
