"""Files to data sets; graphs, knowledge and results to and from files."""
