"""A module for each format in which a document is written, and the pieces that they need."""
