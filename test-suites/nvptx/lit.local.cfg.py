# The CHECK lines and intrinsic names here are those of LLVM 22.
config.requires = ["llc-ge-22"]
