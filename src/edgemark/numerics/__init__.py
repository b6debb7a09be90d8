"""What the methods share: compilation, regressions and the parallel map."""
