config.requires = ["nvvm"]
