"""Small kernels around instructions that no compiler at hand emits. A real ptxas checks each."""

import os

import numpy as np

import support
from real_kernels.launching import attempt

REGISTERS = 40


def registers(first, count, name="r"):
    return "{" + ", ".join(f"%{name}{first + at}" for at in range(count)) + "}"


def module(target, body, width=32):
    """A kernel `k(rows, image)` that runs `body` between loading and storing a row of registers.

    They are %r0 and on, of `width` bits. %t is the thread, and %tile the address of a copy of the
    1,024 bytes at %image in shared memory.
    """
    size = width // 8
    places = [(f"%r{at}", f"[%row + {at * size}]") for at in range(REGISTERS)]
    loads = "\n".join(f"ld.global.b{width} {register}, {place};" for register, place in places)
    stores = "\n".join(f"st.global.b{width} {place}, {register};" for register, place in places)
    return f""".version 8.8
.target {target}
.address_size 64
.visible .entry k(.param .u64 rows, .param .u64 image) {{
.shared .align 1024 .b8 tile[1024];
.shared .align 8 .b64 done;
.shared .align 4 .b32 slot;
.reg .b{width} %r<{REGISTERS}>;
.reg .b64 %row, %image, %d<4>;
.reg .b32 %t, %tile, %w<4>;
.reg .pred %first, %p;
ld.param.u64 %row, [rows];
ld.param.u64 %image, [image];
mov.u32 %t, %tid.x;
mov.u32 %tile, tile;
setp.eq.u32 %first, %t, 0;
mad.wide.u32 %row, %t, {REGISTERS * size}, %row;
@%first mbarrier.init.shared.b64 [done], 1;
@%first cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes
    [tile], [%image], 1024, [done];
@%first mbarrier.arrive.expect_tx.shared.b64 _, [done], 1024;
bar.sync 0;
{wait_for_phase(0)}
{loads}
{body}
{stores}
}}
"""


def wait_for_phase(parity):
    return f"{{ again: mbarrier.try_wait.parity.shared.b64 %p, [done], {parity}; @!%p bra again; }}"


def assembled(ptx):
    target = ptx.partition(".target ")[2].split()[0]
    done = support.run(support.newest(), f"-arch={target}", "-o", os.devnull, "-", stdin=ptx)
    assert done.returncode == 0, done.stderr
    return ptx


def try_body(target, body, *given, image=(), threads=32):
    """The execution, and each thread's registers. `given` fills them, from %r0 on."""
    dtype = given[0].dtype if given else np.uint32
    rows = np.zeros((threads, REGISTERS), dtype)
    if given:
        joined = np.hstack(given)
        rows[:, : joined.shape[1]] = joined
    tile = np.frombuffer(bytes(image).ljust(1024, b"\0"), np.uint8).copy()
    ptx = assembled(module(target, body, 8 * rows.itemsize))
    return attempt(ptx, "k", 1, threads, rows, tile), rows


def run_body(*arguments, **options):
    execution, rows = try_body(*arguments, **options)
    assert execution.verdict == "ok", execution.message
    return rows
