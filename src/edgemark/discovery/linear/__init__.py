"""Discovery in linear data: the score, the searches and the orientation rules."""
