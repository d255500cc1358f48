import os

config.name = "ptxprobe"
config.test_source_root = os.path.dirname(os.path.abspath(__file__))

shared = os.path.join(os.path.dirname(config.test_source_root), "lit-config", "lit.cfg.py")
lit_config.load_config(config, shared)
