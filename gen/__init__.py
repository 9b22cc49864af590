"""Turns the tables under spec/ into C sources and reference pages."""
