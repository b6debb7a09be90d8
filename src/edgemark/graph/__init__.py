"""Graphs, knowledge, equivalence classes, separation and comparison."""
