"""The lectures' interactive controls."""
