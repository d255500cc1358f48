"""Launches on a real GPU, through the CUDA driver in a process of its own."""
