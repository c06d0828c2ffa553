"""The figures of a continuous outcome over visits."""
