"""downscale, against area-weighted means in whole numbers."""

import json
import shutil
import struct
import subprocess
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pictures
import pytest


def sums_along_rows(values, size, step=1):
    """The integral of each output's part of axis 0, where a source sample is 8 * `size` units long.

    With a `step`, each sample stands for that many pixels, and lies on the first of them. Its part
    then starts before that pixel, and the picture's edge is repeated to fill it.
    """
    length, overhang = 8 * size, Fraction(step - 1, 2 * step)
    edges = [(i - overhang) * len(values) / size + overhang for i in range(size + 1)]
    edges = np.array([int(edge * length) for edge in edges])
    totals = np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])
    whole = np.clip(edges // length, 0, len(values) - 1)
    return np.diff(totals[whole] * length + (values[whole].T * (edges - whole * length)).T, axis=0)


def sums(values, height, width, steps=(1, 1)):
    down = sums_along_rows(values, height, steps[0])
    return sums_along_rows(down.swapaxes(0, 1), width, steps[1]).swapaxes(0, 1)


def shrunk(values, height, width, steps=(1, 1)):
    area = 64 * values.shape[0] * values.shape[1]
    return (2 * sums(values.astype(np.int64), height, width, steps) + area) // (2 * area)


def shrunk_picture(values, height, width):
    """Alpha, where there is such a channel and some of it, weighs the colours."""
    means = shrunk(values, height, width)
    if values.shape[2] in (2, 4):
        colour, alpha = np.split(values.astype(object), [-1], axis=2)
        weights = sums(alpha, height, width)
        weighted = (2 * sums(colour * alpha, height, width) + weights) // np.maximum(2 * weights, 1)
        means[..., :-1] = np.where(weights > 0, weighted, means[..., :-1])
    return means


# The steps down and across of chroma that lies on a pixel, and not between pixels.
COSITED = {"420mpeg2": (1, 2), "420paldv": (2, 2), "422": (1, 2), "411": (1, 4)}


def noise(shape, dtype=np.uint8):
    return np.random.default_rng(shape).integers(0, np.iinfo(dtype).max + 1, shape, dtype)


def video(size, to, chroma, count=2):
    """The bytes of a video, and of its smaller copy."""
    planes = [noise((count, *shape)) for shape in pictures.plane_shapes(*size, chroma)]
    frames = list(zip(*planes))
    shapes = pictures.plane_shapes(*to, chroma)
    steps = [(1, 1), *2 * [COSITED.get(chroma, (1, 1))]]
    small = [
        [shrunk(plane, *shape, step) for plane, shape, step in zip(frame, shapes, steps)]
        for frame in frames
    ]
    aspect = Fraction(*size) / Fraction(*to)
    tags = f"F25:1 Ip A{{}}:{{}} C{chroma} XCOLORRANGE=FULL"
    return (
        pictures.y4m(frames, tags.format(1, 1)),
        pictures.y4m(small, tags.format(aspect.numerator, aspect.denominator)),
    )


def run_all(nearfield, line):
    """The last variant writes the file, and every one must equal the reference in every sample."""
    records = nearfield.records(f"downscale {line} --variant all --verify full")
    assert {record["policy"] for record in records} == {"flat", "team", "hierarchical"}
    for record in records:
        assert record["verification"]["status"] == "passed"
        assert record["verification"]["max_error"] == 0
    return records


def test_the_oracle():
    assert shrunk(np.array([[0, 10, 21]]), 1, 2).tolist() == [[3, 17]]
    assert shrunk(np.array([[0], [1]]), 1, 1).tolist() == [[1]]
    assert shrunk(np.array([[0, 16, 32, 48]]), 1, 2, (1, 2)).tolist() == [[6, 36]]
    assert shrunk_picture(np.array([[[200, 30], [0, 10]]]), 1, 1).tolist() == [[[150, 20]]]


@pytest.mark.parametrize(
    ("size", "to", "chroma"),
    [
        ((1, 1), (1, 1), "420jpeg"),
        ((97, 53), (31, 17), "420mpeg2"),
        ((97, 53), (96, 53), "422"),
        ((320, 131), (129, 59), "444"),
        ((768, 257), (256, 86), "422"),
        ((416, 67), (257, 67), "420"),
        ((1024, 300), (257, 7), "420"),
        ((768, 258), (300, 101), "420paldv"),
        ((40, 1300), (6, 3), "420paldv"),
        ((1283, 9), (500, 4), "411"),
        ((4222, 3), (3, 2), "422"),
        ((65536, 1), (65534, 1), "422"),
        ((65536, 1), (65532, 1), "411"),
        ((2, 65536), (2, 65534), "420paldv"),
        ((2111, 3), (2, 2), "mono"),
        ((2111, 5), (1031, 1), "mono"),
        ((16, 2100), (16, 2), "mono"),
    ],
)
def test_videos(nearfield, backend, size, to, chroma):
    source, expected = video(size, to, chroma)
    Path("in.y4m").write_bytes(source)
    run_all(nearfield, f"in.y4m -o out.y4m --size {to[0]}x{to[1]} --backend {backend}")
    assert Path("out.y4m").read_bytes() == expected


@pytest.mark.parametrize("chroma", ["420jpeg", *COSITED])
def test_chroma_stays_where_it_was(nearfield, chroma):
    def ramp(width, height):
        """The chroma that is x + y in the source's pixels, at each sample's own place."""
        shape = pictures.plane_shapes(width, height, chroma)[1]
        places = []
        for pixels, samples, step in zip((height, width), shape, COSITED.get(chroma, (1, 1))):
            first = 0.5 if step > 1 else pixels / samples / 2
            places.append((np.arange(samples) * pixels / samples + first) * 120 / pixels)
        return np.add.outer(*places)

    source = np.floor(ramp(120, 120))
    Path("in.y4m").write_bytes(pictures.y4m([[np.zeros((120, 120)), source, source]], f"C{chroma}"))
    nearfield("downscale in.y4m -o out.y4m --size 24x24")
    expected = ramp(24, 24) - (ramp(120, 120) - source).mean()
    found = np.frombuffer(Path("out.y4m").read_bytes()[-expected.size :], np.uint8)
    assert np.abs(found.reshape(expected.shape) - expected)[1:, 1:].max() <= 0.5


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("A4:3", "A8:3"),
        ("A0:0", "A0:0"),
        ("A", "A"),
        ("A2147483647:2147483645", "A2147483647:1073741823"),
    ],
)
def test_the_pixel_aspect_keeps_the_shape_of_the_frame(nearfield, tag, expected):
    Path("in.y4m").write_bytes(pictures.y4m([[noise((2, 4))]], f"{tag} Cmono"))
    nearfield("downscale in.y4m -o out.y4m --size 2x2")
    assert Path("out.y4m").read_bytes().startswith(f"YUV4MPEG2 W2 H2 {expected} Cmono\n".encode())


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_white_logo_stays_white_to_its_edge(nearfield, backend, dtype):
    white = np.iinfo(dtype).max
    disc = np.hypot(*(np.indices((67, 67)) - 33)) < 25
    pictures.write_png("in.png", np.dstack(4 * [disc * white]).astype(dtype))
    run_all(nearfield, f"in.png -o out.png --size 16x15 --backend {backend}")
    colour, alpha = np.split(pictures.read_png("out.png"), [3], axis=2)
    assert ((alpha > 0) & (alpha < white)).any()
    assert (colour[alpha[..., 0] > 0] == white).all()


def test_alpha_weighs_a_video_too(nearfield, backend):
    frames = noise((3, 21, 34, 4))
    frames[:, :6, :, 3], frames[:, -6:, :, 3] = 0, 255
    small = [shrunk_picture(frame, 8, 13) for frame in frames]
    source, expected = (
        pictures.y4m(np.moveaxis(video, 3, 1), "C444alpha") for video in (frames, np.array(small))
    )
    Path("in.y4m").write_bytes(source)
    run_all(nearfield, f"in.y4m -o out.y4m --size 13x8 --backend {backend}")
    assert Path("out.y4m").read_bytes() == expected


def test_a_sum_beyond_32_bits(nearfield):
    values = noise((521, 523, 1), np.uint16)
    pictures.write_png("in.png", values)
    run_all(nearfield, "in.png -o out.png --size 1x1")
    assert pictures.read_png("out.png").item() == round(values.mean())


def test_1080p_becomes_480p_and_a_pipe_can_be_run_again(nearfield):
    source, expected = video((1920, 1080), (854, 480), "420", count=1)
    # Seven frames are more than a CPU's batch.
    source, expected = (data + 6 * data[data.index(b"FRAME") :] for data in (source, expected))
    for more in ("", "--variant all"):
        line = nearfield.command(f"downscale - -o - --json r.jsonl {more}")
        assert (
            subprocess.run(line, input=source, capture_output=True, check=True).stdout == expected
        )
    for record in map(json.loads, Path("r.jsonl").read_text().splitlines()):
        assert record["size"]["frames"] == 7
        assert record["bytes"] == 7 * 1.5 * (1920 * 1080 + 854 * 480)
        assert record["reference"]["extrapolated"] is True


def test_memory_does_not_grow_with_the_video(nearfield):
    host = nearfield.listed("backend")[0]
    line = nearfield.command(f"downscale - --size 400x1 --backend {host} --verify off")
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(b"YUV4MPEG2 W1024 H1024 Cmono\n")
        peaks = []
        for _ in range(2):
            process.stdin.write(20 * (b"FRAME\n" + bytes(1 << 20)))
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(status.split("VmHWM:")[1].split()[0]))
    assert process.returncode == 0
    assert peaks[1] - peaks[0] < 8 * 1024


@pytest.mark.parametrize(
    ("channels", "dtype", "interlaced"),
    [(1, np.uint8, False), (2, np.uint16, True), (3, np.uint16, False), (4, np.uint8, True)],
)
def test_pictures_keep_their_channels_depth_and_profile(nearfield, channels, dtype, interlaced):
    values = noise((37, 48, channels), dtype)
    gamma = (b"gAMA", struct.pack(">I", 100000))
    pictures.write_png("in.PNG", values, chunks=[gamma], interlaced=interlaced)
    run_all(nearfield, "in.PNG -o out.png --size 19x11")
    assert np.array_equal(pictures.read_png("out.png"), shrunk_picture(values, 11, 19))
    assert gamma in pictures.png_chunks("out.png")


def test_a_palette_is_looked_up_before_the_mean(nearfield):
    palette, indices = noise((256, 4)), noise((9, 14, 1))
    chunks = [(b"PLTE", palette[:, :3].tobytes()), (b"tRNS", palette[:, 3].tobytes())]
    pictures.write_png("in.png", indices, kind=3, chunks=chunks)
    nearfield("downscale in.png -o out.png --size 5x4")
    assert np.array_equal(
        pictures.read_png("out.png"), shrunk_picture(palette[indices[..., 0]], 4, 5)
    )


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg (Debian: ffmpeg)")
def test_between_two_ffmpeg_processes(nearfield):
    make = "ffmpeg -v error -nostdin -f lavfi -i testsrc=size=321x241 -frames:v 3 -pix_fmt yuv420p"
    pipeline = (
        f'{make} -f yuv4mpegpipe - | tee in.y4m | "$0" downscale - -o - --size 143x107'
        " | ffmpeg -v error -i - -f rawvideo out.yuv"
    )
    subprocess.run(["bash", "-o", "pipefail", "-c", pipeline, nearfield.path], check=True)
    rest = np.frombuffer(Path("in.y4m").read_bytes().split(b"\n", 1)[1], np.uint8)
    shapes = list(
        zip(pictures.plane_shapes(321, 241, "420"), pictures.plane_shapes(143, 107, "420"))
    )
    expected = b""
    for frame in rest.reshape(3, -1)[:, len("FRAME\n") :]:
        for shape, small in shapes:
            plane, frame = np.split(frame, [np.prod(shape)])
            expected += shrunk(plane.reshape(shape), *small).astype(np.uint8).tobytes()
    assert Path("out.yuv").read_bytes() == expected


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg (Debian: ffmpeg)")
def test_ffmpeg_finds_the_shape_and_the_siting_unchanged(nearfield):
    Path("in.y4m").write_bytes(video((192, 108), (1, 1), "420mpeg2")[0])
    nearfield("downscale in.y4m -o out.y4m --size 50x40")
    probe = "ffprobe -v error -show_entries stream=display_aspect_ratio,chroma_location -of csv"
    assert subprocess.check_output([*probe.split(), "out.y4m"]).strip() == b"stream,16:9,left"


HEADER = b"YUV4MPEG2 W4 H2 Cmono\n"
FRAME = b"FRAME\n" + bytes(8)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\0\0\0 ftypisom", "is not a Y4M video"),
        (HEADER[:-3], "header is cut off"),
        (HEADER, "has no frames"),
        (HEADER + FRAME + FRAME[:-1], "frame 2 is cut off after 7 of its 8 bytes"),
        (HEADER + FRAME + b"FRA", "frame 2 is cut off"),
        (HEADER + FRAME + b"x" + FRAME, "instead of FRAME"),
        (b"YUV4MPEG2 W4\n", "lacks the width (W) or the height (H)"),
        (b"YUV4MPEG2 W4 H-2\n", "'H-2' in its header is not a size"),
        (b"YUV4MPEG2 W4 H2 C420p10\n", "'C420p10' is not 8-bit"),
        (b"YUV4MPEG2 W999999 H999999\n", "at most 65536"),
    ],
)
def test_a_bad_video_leaves_the_earlier_result(nearfield, data, cause):
    Path("in.y4m").write_bytes(data)
    Path("out.y4m").write_text("earlier")
    assert cause in nearfield.refusal("downscale in.y4m -o out.y4m --size 2x1")
    assert Path("out.y4m").read_text() == "earlier"


def test_bad_pictures_and_arguments(nearfield):
    pictures.write_png("in.png", noise((20, 30, 3)))
    whole = Path("in.png").read_bytes()
    Path("cut.png").write_bytes(whole[:-100])
    Path("photo.png").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF")
    header = b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 8, 0, 0, 0, 0)
    Path("huge.png").write_bytes(
        whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]
    )
    for line, cause in [
        ("cut.png --size 2x2", "cut off"),
        ("huge.png --size 2x2", "cut off"),
        ("photo.png --size 2x2", "is not a PNG"),
        ("in.png", "--size: is needed"),
        ("in.png --size 31x20", "is larger than the input's 30x20"),
        ("in.png --size 10", "is not a width and a height"),
        ("in.png --size 2x2 -o out.y4m", "must end in .png"),
        ("in.png --size 2x2 -o -", "is a Y4M pipe"),
        ("in.png --size 2x2 -o in.png", "would overwrite the input"),
    ]:
        assert cause in nearfield.refusal(f"downscale {line}")


def test_each_variant_is_credited_with_the_weights_that_it_applies(nearfield):
    Path("a.y4m").write_bytes(b"YUV4MPEG2 W5 H3 F1:1 Ip Cmono\nFRAME\n" + bytes(15))
    flops = {
        record["variant"]: record["flops"] for record in run_all(nearfield, "a.y4m --size 2x2")
    }
    # The two outputs of a row have 6 weights between them, and those of a column have 4.
    plain = 2 * (6 * 4 + 4 * 2 + 4)
    assert flops == {
        "flat": plain,
        "team": plain,
        "hierarchical": 2 * (4 * 5 + 6 * 2 + 4),
        "team-tuned": 2 * (6 * 3 + 4 * 2 + 4),
    }
