config.suffixes = [".cpp"]
config.requires = ["sycl"]
