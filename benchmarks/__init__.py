"""Accuracy, speed and memory, beside the peers and against the project's targets."""
