"""The config that the bundled suites and plain folders of tests share.

Whoever loads it sets `config.name` and `config.test_source_root` first.
"""

import ptxprobe.lit.bundled

config.suffixes = list(ptxprobe.lit.bundled.SUFFIXES)
config.excludes = ["Inputs"]

ptxprobe.lit.bundled.adopt(config, lit_config)
