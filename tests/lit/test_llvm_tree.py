"""A source and a build tree that are configured as LLVM's are, with LLVM's own programs."""

import os

from compilers import llvm_program
from support import lit, results, toolkit, write

SITE_CONFIG = """
    import sys, lit.llvm
    config.llvm_tools_dir, config.lit_tools_dir = {tools!r}, ""
    config.host_triple = config.target_triple = "x86_64-unknown-linux-gnu"
    config.python_executable, config.ptxas_executable = sys.executable, {ptxas!r}
    config.test_source_root, config.test_exec_root = {source!r}, {build!r}
    lit.llvm.initialize(lit_config, config)
    lit_config.load_config(config, config.test_source_root + "/lit.cfg.py")
    """
CONFIG = """
    import lit.formats, ptxprobe.lit
    from lit.llvm import llvm_config
    config.name, config.suffixes, config.test_format = "LLVM", [".ll"], lit.formats.ShTest()
    llvm_config.use_default_substitutions()
    llvm_config.add_tool_substitutions(["llc"], config.llvm_tools_dir)
    ptxprobe.lit.configure(config, lit_config)
    """
TEST = """
    ; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
    ; RUN: %if ptxas-sm_80 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-verify -arch=sm_80 %}
    ; RUN: %if ptxas %{ llc < %s -mtriple=nvptx64 -mcpu=sm_80 | not %ptxas-verify -arch=sm_75 %}
    ; RUN: %if ptxas-ptr32 %{ llc < %s -mtriple=nvptx -mcpu=sm_50 | %ptxas-verify %}
    ; CHECK: .func idle
    define void @idle() { ret void }
    """


def test_it_runs_from_the_build_tree_under_lit_and_in_a_matrix(tmp_path):
    source, build = tmp_path / "llvm" / "test", tmp_path / "build" / "test"
    settings = {"tools": os.path.dirname(llvm_program("not")), "ptxas": toolkit("11.8")}
    site = SITE_CONFIG.format(source=str(source), build=str(build), **settings)
    write(build / "lit.site.cfg.py", site)
    write(source / "lit.cfg.py", CONFIG)
    write(source / "CodeGen" / "NVPTX" / "idle.ll", TEST)
    tests = build / "CodeGen" / "NVPTX"
    done = lit(tests, "-a", env={"PTXPROBE_PTXAS": None})
    assert done.returncode == 0 and toolkit("11.8") in done.stdout, done.stderr
    for release, assembled in (("11.8", 2), ("13.0", 1)):
        [found] = results(tests, "--ptxas", toolkit(release))[1].values()
        assert (found["status"], found["assembled"], found["rejected"]) == ("PASS", assembled, 1)
    assert sorted(path.name for path in source.rglob("*.*")) == ["idle.ll", "lit.cfg.py"]
