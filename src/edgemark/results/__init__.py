"""The result classes and their plain-data form."""
