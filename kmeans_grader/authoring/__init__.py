"""What an instructor makes from the masters: the release, the bundle and a sample class."""
