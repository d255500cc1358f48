"""Runs a random program's `@body` on this machine, through llvmlite, with no optimisation."""

import ctypes

import llvmlite.binding as llvm
import numpy as np

# Rounding to bfloat, which the runtime of GCC before 13 lacks. A double goes through a float that
# is rounded to odd, so that it is in effect rounded once.
BFLOAT_RUNTIME = """
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %kept = lshr i32 %bits, 16
  %odd = and i32 %kept, 1
  %half = add i32 %odd, 32767
  %sum = add i32 %bits, %half
  %high = lshr i32 %sum, 16
  %rounded = trunc i32 %high to i16
  %is.nan = fcmp uno float %x, %x
  %result = select i1 %is.nan, i16 32767, i16 %rounded
  %value = bitcast i16 %result to bfloat
  ret bfloat %value
}
define bfloat @__truncdfbf2(double %x) {
  %near = fptrunc double %x to float
  %back = fpext float %near to double
  %size = call double @llvm.fabs.f64(double %x)
  %back.size = call double @llvm.fabs.f64(double %back)
  %is.over = fcmp ogt double %back.size, %size
  %is.inexact = fcmp one double %back, %x
  %bits = bitcast float %near to i32
  %over = zext i1 %is.over to i32
  %inexact = zext i1 %is.inexact to i32
  %toward.zero = sub i32 %bits, %over
  %sticky = or i32 %toward.zero, %inexact
  %odd = bitcast i32 %sticky to float
  %value = call bfloat @__truncsfbf2(float %odd)
  ret bfloat %value
}
"""
ENTRY = "define void @on_host(ptr %in, ptr %out) {\ncall void @body(ptr %in, ptr %out)\nret void\n}"


def run(body, inputs, size):
    """The `size` bytes that the function leaves for each row of `inputs`."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.load_library_permanently("libgcc_s.so.1")  # For half and i128.
    # The baseline CPU, so that every machine gives the same answers.
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0)
    module = llvm.parse_assembly(body + BFLOAT_RUNTIME + ENTRY)
    module.verify()
    outputs = np.zeros((len(inputs), size), np.uint8)
    with llvm.create_mcjit_compiler(module, machine) as engine:
        engine.finalize_object()
        signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
        function = signature(engine.get_function_address("on_host"))
        for given, left in zip(inputs, outputs, strict=True):
            function(given.ctypes.data, left.ctypes.data)
    return outputs
