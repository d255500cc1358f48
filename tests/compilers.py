"""Real LLVM programs, for the tests that compare the built-in tools with them."""

import os
import shutil
import subprocess

import support


def llvm_program(name):
    folder = os.environ.get("PTXPROBE_TEST_LLVM")
    found = folder and shutil.which(name, path=folder)
    return found or support.missing(f"needs LLVM 22's {name} in the folder PTXPROBE_TEST_LLVM")


def run_native(name, arguments, stdin):
    return subprocess.run([llvm_program(name), *arguments], input=stdin, capture_output=True)
