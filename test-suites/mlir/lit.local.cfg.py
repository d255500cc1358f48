# The operations and CHECK lines here are those of LLVM 22.
config.requires = ["mlir-ge-22"]
