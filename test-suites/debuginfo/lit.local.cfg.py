config.requires = ["llc-ge-22"]
