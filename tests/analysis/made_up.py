"""Made-up records, whose round numbers give answers that can be worked out by hand."""

import json

THREADS = {"serial": 1, "openmp": 8, "cuda": 100_000}


def record(problem="matvec", variant="flat", backend="serial", kernel=1.0, *, side=1024, **fields):
    """A dictionary among `fields` is laid over the default one, and None removes a field."""
    sizes = {"distance": {"samples": side**3, "triangles": 1000}, "closest-pair": {"points": side}}
    made = {
        "schema": 1,
        "problem": problem,
        "variant": variant,
        "policy": variant.rpartition("-")[2],
        "backend": backend,
        "size": sizes.get(problem, {"rows": side, "columns": side}),
        "seconds": {"kernel": kernel},
        "verification": {"status": "passed"},
        "provenance": {
            "commit": "abc1234",
            "host": "one",
            "cpu": "Some CPU",
            "device": "Some GPU" if backend == "cuda" else "Some CPU",
            "threads": THREADS[backend],
            "date": "2026-01-01T00:00:00Z",
        },
    }
    for key, value in fields.items():
        made[key] = {**made.get(key, {}), **value} if isinstance(value, dict) else value
    return {key: value for key, value in made.items() if value is not None}


def could_not_run(*names, **fields):
    failed = {"error": "out of memory", "verification": {"status": "failed"}}
    return record(*names, size=None, seconds=None, **failed, **fields)


def roofs(backend, bandwidth=1e11, flops=1e12, launch=1e-5):
    """A fill is twice as fast as a copy, double half as fast as float, and a link gives 10 GB/s."""

    def roof(variant, size, kernel, **fields):
        return {**record("roofs", variant, backend, kernel, **fields), "size": {"bytes": size}}

    yield roof("copy", 1000, 1e-9, bytes=2000)  # From a cache.
    yield roof("copy", 10**9, 2e9 / bandwidth, bytes=2e9)
    yield roof("fill", 10**9, 0.5e9 / bandwidth, bytes=1e9)
    for precision, seconds in (("float", 1), ("double", 2)):
        yield roof("multiply-add", 1, seconds, flops=flops, settings={"precision": precision})
    yield roof("launch", 0, launch)
    for way in ("upload", "download") if backend == "cuda" else ():
        for size, seconds in ((8, 1e-5), (10**9, 0.1)):
            yield roof(way, size, None, seconds={way: seconds})


def on_three_backends(problem, variant, side, flops, moved, **fields):
    for backend, rate, launch in (
        ("serial", 1e10, 0),
        ("openmp", 5e10, 3e-6),
        ("cuda", 2e12, 1e-5),
    ):
        kernel = launch + flops / rate
        copies = {"upload": 1e-5 + moved / 1e10, "download": 1e-5} if backend == "cuda" else {}
        yield record(
            *(problem, variant, backend, kernel),
            side=side,
            seconds=copies,
            repeats=[kernel * factor for factor in (0.9, 1, 1.1)],
            flops=flops,
            bytes=moved,
            footprint={"input": moved, "output": 8},
            **fields,
        )


def suite():
    """Enough for every section."""
    for backend, speed in (("serial", 0.05), ("openmp", 0.2), ("cuda", 10)):
        yield from roofs(backend, 1e11 * speed, 1e12 * speed)
    for side in (16, 256, 1024, 4096, 65536):
        for variant, flops in (("brute-flat", 5 * side**2), ("brute-team", 4 * side**2)):
            yield from on_three_backends("closest-pair", variant, side, flops, 8 * side)
    rungs = (("brute-flat", 0, 1000), ("lbvh-flat", 100, 50), ("tree-hierarchical", 10, 5))
    for side in (64, 512):
        for variant, nodes, triangles in rungs:
            yield from on_three_backends(
                *("distance", variant, side, 50 * (nodes + triangles) * side**3, 4 * side**3),
                counts={"node_tests": nodes, "triangle_tests": triangles},
                settings={"mesh": "knot", "to": "surface"},
                extrapolated={"fraction": 0.01} if nodes == 0 else None,
            )
    field = {"side": 64, "settings": {"mesh": "knot", "to": "surface"}}
    for workers, kernel in ((1, 0.02), (2, 0.011), (4, 0.007)):
        names = ("distance", "tree-hierarchical", "openmp", kernel)
        yield record(*names, provenance={"threads": workers}, **field)
        if workers > 1:
            yield record(*names, provenance={"threads": 1}, ranks=workers, **field)


def tuning():
    """A sweep over team sizes, and a run with a profile that had busy cores."""
    names = ("closest-pair", "brute-team", "cuda")
    for size, kernel in ((32, 3), (64, 1)):
        yield record(*names, kernel, settings={"team_size": size})
    kernel = {"name": "pairs", "seconds": 1, "instructions": 8e11, "memory_bytes": 1e9}
    profile = {"kernels": [{**kernel, "issue_rate": 0.8, "memory_rate": 0.001}]}
    yield record(*names, side=2048, profile=profile, busy_cores=1.5)


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
