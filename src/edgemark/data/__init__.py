"""Data sets: subjects, runs and column kinds."""
