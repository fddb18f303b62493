"""raytrace, against pictures that geometry and optics predict."""

import json
from pathlib import Path

import numpy as np
import pictures
import pytest
import shapes

INPUTS = Path(__file__).resolve().parents[2] / "inputs"
WIDTH, HEIGHT = 61, 37
EYE = np.array([0.0, 0, 10])
FOV = 40
MATTE = {"color": [1, 1, 1], "specular": 0}


def levels(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def dot(a, b):
    return np.sum(a * b, axis=-1)


def camera_rays():
    y, x = np.indices((HEIGHT, WIDTH)) + 0.5
    pixel = 2 * np.tan(np.radians(FOV / 2)) / HEIGHT
    return unit(np.stack([(x - WIDTH / 2) * pixel, (HEIGHT / 2 - y) * pixel, -1 + 0 * x], -1))


def to_sphere(origins, directions, centre, radius):
    offset = centre - origins
    middle = dot(offset, directions)
    square = radius**2 - dot(offset, offset) + middle**2
    length = middle - np.sqrt(np.abs(square))
    return np.where((square > 0) & (length > 1e-9), length, np.inf)


def to_triangles(origins, directions, corners):
    """Lengths by Cramer's rule, with an axis for the triangles."""
    a, u, v = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    offset, directions = origins[..., None, :] - a, directions[..., None, :]
    volume = -dot(directions, np.cross(u, v))
    turn = np.cross(offset, directions)
    length, s, t = (
        top / volume for top in (dot(offset, np.cross(u, v)), dot(v, turn), -dot(u, turn))
    )
    return np.where((s >= 0) & (t >= 0) & (s + t <= 1) & (length > 1e-9), length, np.inf)


def scene(objects, lights=(), **more):
    return {
        "camera": {"position": EYE.tolist(), "look_at": [0, 0, 0], "fov": FOV},
        "sky": {"horizon": "#000000", "zenith": "#000000"},
        "ambient": "#000000",
        "samples": 1,
        "lights": list(lights),
        "objects": objects,
        **more,
    }


def wall(z, **material):
    return {"type": "plane", "point": [0, 0, z], "normal": [0, 0, 1], "material": MATTE | material}


def ball(centre, radius, **material):
    return {"type": "sphere", "center": centre, "radius": radius, "material": MATTE | material}


def render(nearfield, source, more="", **options):
    """Every variant is compared with the reference in every pixel, and the last one's is kept."""
    if isinstance(source, dict):
        Path("scene.json").write_text(json.dumps(source))
        source = "scene.json"
    line = ["raytrace", *([str(source)] if source else []), "--size", f"{WIDTH}x{HEIGHT}"]
    done = nearfield([*line, *f"--variant all --verify full --json - {more}".split()], **options)
    records = [json.loads(text) for text in done.stdout.splitlines()]
    assert [record["variant"] for record in records] == nearfield.listed("variant", "raytrace")
    assert records[0]["variant"] == "flat"
    assert {record["policy"] for record in records} == {"flat", "team", "hierarchical"}
    for record in records:
        assert record["verification"]["status"] == "passed"
        if record["backend"] in ("serial", "openmp"):
            assert record["verification"]["max_error"] == 0
            assert record["result"] == records[0]["result"]
    return pictures.read_png("output.png"), records[-1]


def assert_alike(picture, expected):
    assert np.mean(np.abs(picture - expected) > 1) < 0.002


def test_two_lights_cast_shadows_of_a_sphere_and_a_mesh(nearfield, backend):
    corners = np.random.default_rng(1).normal(0, 0.5, (40, 3, 3))
    corners += np.random.default_rng(2).uniform([-5, -3, -1], [1, 3, 1], (40, 1, 3))
    shapes.write_obj("soup.obj", corners.reshape(-1, 3), np.arange(120).reshape(-1, 3))
    centre, lamps = np.array([3.0, 0.5, 0]), np.array([[6.0, 5, 9], [-7, -1, 6]])
    lights = [{"position": lamps[i].tolist(), "color": [1 - i, 0, i]} for i in range(2)]
    soup = {"type": "mesh", "file": "soup.obj", "material": MATTE}
    objects = [wall(-3), ball(centre.tolist(), 1.5), soup]
    picture, record = render(nearfield, scene(objects, lights), f"--backend {backend}")

    rays = camera_rays()
    lengths = np.dstack(
        [-13 / rays[..., 2], to_sphere(EYE, rays, centre, 1.5), to_triangles(EYE, rays, corners)]
    )
    points, target = EYE + rays * lengths.min(-1)[..., None], lengths.argmin(-1)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals = unit(np.vstack([[0, 0, 1], [0, 0, 1], faces]))[target]
    normals = np.where(target[..., None] == 1, unit(points - centre), normals)
    normals *= -np.sign(dot(normals, rays))[..., None]
    expected, shadow_rays = np.zeros_like(rays), 0
    for lamp, channel in zip(lamps, (0, 2)):
        ways = unit(lamp - points)
        blocked = np.minimum(
            to_sphere(points, ways, centre, 1.5), to_triangles(points, ways, corners).min(-1)
        )
        assert 0.05 < np.mean(np.isfinite(blocked)) < 0.5
        expected[..., channel] = np.where(np.isfinite(blocked), 0, dot(ways, normals))
        shadow_rays += np.sum(dot(ways, normals) > 0)
    assert_alike(picture, levels(expected))
    assert record["result"]["rays"] == pytest.approx(WIDTH * HEIGHT + shadow_rays, abs=2)
    assert record["flops"] > 0
    assert record["bytes"] > 0


def test_a_mirror_shows_what_is_behind_the_camera(nearfield):
    objects = [wall(0, reflectivity=1), ball([3, 1, 16], 4, color=[0, 1, 0])]
    picture, _ = render(nearfield, scene(objects, ambient="#ffffff"))
    seen = np.isfinite(to_sphere(EYE, camera_rays(), np.array([3, 1, -16]), 4))
    assert_alike(picture, 255 * seen[..., None] * [0, 1, 0])


@pytest.mark.parametrize("turned", [False, True])
def test_a_slab_of_glass_obeys_snell_and_fresnel(nearfield, turned):
    quad = np.array([[-9, -9], [9, -9], [9, 9], [-9, 9]])
    vertices = [[x, y, z] for z in (4, 0) for x, y in quad]
    faces = np.array([[0, 1, 2], [0, 2, 3], [4, 6, 5], [4, 7, 6]])
    shapes.write_obj("slab.obj", np.array(vertices), faces[:, ::-1] if turned else faces)
    slab = {"type": "mesh", "file": "slab.obj", "material": {"transparency": 1, "ior": 1.7}}
    objects = [slab, ball([2.5, 1, -4], 2)]
    picture, _ = render(nearfield, scene(objects, ambient="#ffffff", bounces=2))

    rays = camera_rays()
    before = np.arccos(-rays[..., 2]) + 1e-9
    inside = np.arcsin(np.sin(before) / 1.7)
    shift = (
        rays[..., :2]
        / np.sin(before)[..., None]
        * (6 * np.tan(before) + 4 * np.tan(inside))[..., None]
    )
    seen = np.isfinite(to_sphere(np.dstack([shift, 0 * before]), rays, np.array([2.5, 1, -4]), 2))
    s = np.sin(before - inside) / np.sin(before + inside)
    p = np.tan(before - inside) / np.tan(before + inside)
    assert_alike(picture[..., 0], levels(seen * (1 - (s * s + p * p) / 2) ** 2))


@pytest.mark.parametrize("samples", [7, 64])
def test_samples_share_out_a_pixel_that_an_edge_crosses(nearfield, backend, samples):
    shapes.write_obj("half.obj", np.array([[-99, 0, 0], [99, 0, 0], [0, 99, 0]]), [[0, 1, 2]])
    half = scene([{"type": "mesh", "file": "half.obj", "material": MATTE}], ambient="#ffffff")
    picture, _ = render(nearfield, half, f"--samples {samples} --backend {backend}")
    assert np.all(picture[: HEIGHT // 2] == 255)
    assert np.all(picture[HEIGHT // 2 + 1 :] == 0)
    assert np.all(np.abs(picture[HEIGHT // 2] - levels(0.5)) < 160 / samples + 1)


def test_no_ray_slips_through_a_vertex_or_an_edge(nearfield, backend):
    """A rough sheet with a vertex on every second ray, so the others run along its edges."""
    y, x = np.indices((HEIGHT // 2 + 3, WIDTH // 2 + 3)) * 2 - 1.5
    pixel = 2 * np.tan(np.radians(FOV / 2)) / HEIGHT
    rays = np.stack([(x - WIDTH / 2) * pixel, (HEIGHT / 2 - y) * pixel, -1 + 0 * x], -1)
    depths = np.where(y < HEIGHT / 2, 10, np.random.default_rng(3).uniform(9, 11, x.shape))
    n = np.arange(x.size).reshape(x.shape)
    a, b, c, d = n[:-1, :-1], n[:-1, 1:], n[1:, 1:], n[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    shapes.write_obj("sheet.obj", (EYE + rays * depths[..., None]).reshape(-1, 3), faces)
    sheet = scene([{"type": "mesh", "file": "sheet.obj", "material": MATTE}], ambient="#ffffff")
    picture, _ = render(nearfield, sheet, f"--backend {backend}")
    assert np.all(picture == 255)


def test_a_bare_mesh_is_framed_whatever_its_place_and_units(nearfield, knot):
    vertices, faces = knot
    picture, _ = render(nearfield, "knot.obj")
    shown = np.any(picture != picture[0, 0], axis=-1)
    assert not shown[:, [0, -1]].any()
    assert shown.any(axis=1).mean() > 0.8
    for moved in (vertices * 1e-9, vertices + [5e5, 4e6, 0]):
        shapes.write_obj("moved.obj", moved, faces)
        assert np.mean(np.abs(render(nearfield, "moved.obj")[0] - picture) > 2) < 0.005


def test_a_deep_tree_and_heaps_of_equal_shapes(nearfield, backend):
    heap = [ball([2.0**-k * (k % 3 == 0), 2.0**-k * (k % 3 == 1), 0], 2) for k in range(60)]
    objects = heap + 200 * [ball([0, 0, 0], 2)]
    picture, _ = render(nearfield, scene(objects, ambient="#ffffff"), f"--backend {backend}")
    lengths = [to_sphere(EYE, camera_rays(), np.array(one["center"]), 2) for one in heap]
    assert_alike(picture[..., 0], 255 * np.isfinite(np.min(lengths, axis=0)))


@pytest.mark.parametrize(
    "source", ["", INPUTS / "glass.json", INPUTS / "brackets.json"], ids=lambda s: Path(s).name
)
@pytest.mark.parametrize("path", ["portable", "avx2"])
def test_the_sample_scenes_on_slower_vector_paths(nearfield, source, path):
    picture, _ = render(nearfield, source, "--samples 2", env={"NEARFIELD_VECTOR_PATH": path})
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 200


def test_bench_counts_the_tests_and_extrapolates_from_bands(nearfield):
    """Before a lit wall, each pixel has a camera ray and a shadow ray. Planes stay out of the tree,
    so each ray tests the four empty boxes of its root and nothing else."""
    lit_wall = scene([wall(0)], [{"position": EYE.tolist()}])
    Path("scene.json").write_text(json.dumps(lit_wall))
    case = {"problem": "raytrace", "scene": "scene.json", "size": "1037x203"}
    Path("suite.json").write_text(json.dumps({"budget": 1e-9, "roofs": False, "cases": [case]}))
    pixels = 1037 * 203
    records = nearfield.records("bench --suite suite.json")
    assert records
    for record in records:
        assert record["verification"]["status"] == "passed"
        assert record["counts"] == {"node_tests": 8, "triangle_tests": 0}
        assert record["flops"] == pixels * 8 * 12
        assert record["bytes"] == pixels * (8 * 32 + 8)
        assert record["result"]["rays"] == 2 * pixels
        assert record["footprint"]["output"] == 8 * pixels
        if record["backend"] == "serial":  # With threads, it depends on the cost of a launch.
            # Seven bands of eight rows, and the last one of three.
            assert record["extrapolated"]["fraction"] == pytest.approx(59 / 203)
        elif record["backend"] != "openmp":
            assert "extrapolated" not in record


def test_one_pixel_of_an_empty_scene(nearfield):
    sky = {"horizon": "#01807f", "zenith": "#01807F"}
    text = "// saved on Windows\r\n" + json.dumps(scene([], sky=sky))
    Path("scene.json").write_text(text, encoding="utf-16")
    nearfield("raytrace scene.json --size 1x1 --variant all -o a.png")
    assert pictures.read_png("a.png").tolist() == [[[1, 128, 127]]]
    assert not Path("output.png").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"objects": [], "ligths": []}', "unknown key 'ligths'; its keys are: camera"),
        (
            '{"objects": [{"type": "sphere", "centre": 0}]}',
            "objects[0] has the unknown key 'centre'",
        ),
        ('{"objects": [{"type": "cube"}]}', "objects[0].type is 'cube'"),
        ('{"objects": [], "objects": []}', "'objects' is given twice"),
        ('{"objects": [\n{"type"', "line 2"),
        ('{"objects": [], "ambient": [255, 0, 0]}', "ambient[0] must be from 0 to 1"),
        ('{"objects": [], "samples": 1.5}', "samples must be a whole number"),
        ('{"objects": [{"type": "mesh", "file": "no.obj"}]}', "no.obj: cannot be read"),
        ('{"objects": [{"type": "mesh", "material": "gold"}]}', "not a key of 'materials'"),
        ('{"camera": {"position": [0, 5, 0], "look_at": [0, 0, 0]}}', "looks along its 'up'"),
        ('{"objects": []}', "has no camera"),
        (5000 * "[" + 5000 * "]", "must be an object"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_scene_names_the_cause(nearfield, text, cause):
    Path("scene.json").write_text(text)
    assert cause in nearfield.refusal("raytrace scene.json")
    assert not Path("output.png").exists()


def test_bad_arguments(nearfield):
    assert "from 1 to 32768" in nearfield.refusal("raytrace --size 99999x99999")
    assert "must end in .png" in nearfield.refusal("raytrace -o picture.jpg")
