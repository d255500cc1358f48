from hypothesis import given
from hypothesis import strategies as st

from ptxprobe.tools.cuobjdump.dump import images_in, is_dump

WORDS = st.text("abcdef_", min_size=1, max_size=6)
IMAGES = st.tuples(
    st.sampled_from(["ptx", "elf"]),
    st.sampled_from(["sm_80", "sm_90a"]),
    WORDS,
    st.lists(WORDS.map("-".__add__), max_size=3).map(tuple),
    st.lists(st.sampled_from([".version 7.0", "ret;", "arch = sm_1", "member:", ""]), max_size=5),
)


@given(
    st.lists(IMAGES, min_size=1, max_size=4), st.sampled_from(["\n", "\r\n", " \n"]), st.booleans()
)
def test_what_is_written_as_a_dump_is_read_back(images, line_end, is_archive):
    lines = []
    for kind, arch, name, options, text in images:
        lines += ["", f"member C:\\lib\\k.a:{name}:"] * is_archive
        lines += ["", f"Fatbin {kind} code:", "=" * 16, f"arch = {arch}", "compressed"]
        lines += [f"identifier = /src/{'other' if is_archive else name}"]
        lines += [f"ptxasOptions = {' '.join(options)} ", "", *text]
    dump = line_end.join([*lines, ""]).encode()
    assert is_dump(dump[:256])
    assert [(*image[:4], dump[image.text].decode().split()) for image in images_in(dump)] == [
        (*image[:4], " ".join(image[4]).split()) for image in images
    ]


@given(st.binary(max_size=60))
def test_any_bytes_after_a_heading_are_read_without_an_error(noise):
    assert next(images_in(b"Fatbin ptx code:\n====\n" + noise)).kind == "ptx"
