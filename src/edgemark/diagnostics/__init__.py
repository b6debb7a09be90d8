"""What the data are like, for the methods that choose their own settings."""
