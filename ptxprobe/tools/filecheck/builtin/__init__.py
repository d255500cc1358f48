"""The `filecheck` package, mended wherever its verdict differs from that of LLVM's FileCheck.

Text is Latin-1 throughout, so that one character is one byte, as it is for LLVM.
"""
