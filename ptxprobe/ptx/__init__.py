"""PTX as data. Nothing here starts a program or touches a file."""
