"""Evidence: passages of stored pages, and the numbers and dates in them. Pure functions only."""
