"""Which SMs take each instruction family, and from which ISA on."""
