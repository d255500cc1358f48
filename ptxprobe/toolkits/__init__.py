"""Where ptxas is on this machine, and how to get more."""
