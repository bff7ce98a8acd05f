"""Plumbing that knows no puzzle: files, stored JSON, plug-ins, parameters and columns of text."""
