config.requires = ["clang-ge-22"]
