"""The grader's hold on students' processes: starting, measuring and stopping them. Trusted."""
