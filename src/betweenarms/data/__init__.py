"""Reads files as datasets, decodes and checks their columns, and parses the terms of models."""
