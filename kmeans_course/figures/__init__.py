"""The lectures' illustrations, one module per topic."""
