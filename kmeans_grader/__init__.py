"""The grader behind the `kmeans-course` command. It knows nothing about k-means."""
