"""Results from models that were fitted with other libraries."""
