"""Frozen values and the pure rules that relate them."""
