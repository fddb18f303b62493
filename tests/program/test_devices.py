"""The device query."""

import os
from pathlib import Path


def test_every_backend_describes_its_devices(nearfield):
    devices = nearfield.records("devices")
    assert list(dict.fromkeys(row["backend"] for row in devices)) == nearfield.listed("backend")
    for device in devices:
        assert device["name"]
        assert device["architecture"]
        assert len(device["max_team_shape"]) == device["team_dimensions"]
        assert max(device["max_team_shape"]) <= device["max_team_size"]
        assert device["scratch_bytes"] >= 32 * 1024
        assert device["max_league_size"] >= 65535
        if device["backend"] in ("cuda", "hip"):
            assert device["vector_width"] in (32, 64)
        else:
            assert device["multiprocessors"] == os.sysconf("SC_NPROCESSORS_ONLN")
            assert device["memory_bytes"] == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")


def test_a_team_on_a_cpu_has_the_threads_of_its_backend(nearfield):
    threads = {"OMP_NUM_THREADS": "2", "KOKKOS_NUM_THREADS": "2"}
    for device in nearfield.records("devices", env=threads):
        if device["backend"] in ("serial", "openmp"):
            assert device["max_team_size"] == (1 if device["backend"] == "serial" else 2)


def test_the_table_gives_the_other_words(nearfield):
    text = nearfield("devices").stdout
    assert all(word in text for word in ("shared", "work-group", "warp", "wavefront"))


def test_a_record_describes_its_device_and_its_place(nearfield, backend):
    job = {
        "SLURM_JOB_ID": "4711",
        "NEARFIELD_ALONE": "1",
        "OMP_PROC_BIND": "true",
        "OMP_PLACES": "threads",
    }
    (record,) = nearfield.records(f"discretize 4 --backend {backend}", env=job)
    machine = record["machine"]
    devices = [row for row in nearfield.records("devices", env=job) if row["backend"] == backend]
    device = devices[machine["device"]]
    steady = device.keys() - {"backend", "clock_hertz"}
    assert {"multiprocessors", "driver"} < steady
    assert {key: machine[key] for key in steady} == {key: device[key] for key in steady}
    assert machine["job"] == "4711"
    assert machine["binding"] == "OMP_PROC_BIND=true OMP_PLACES=threads"
    assert machine["cores"] == len(os.sched_getaffinity(0))
    assert f"Cpus_allowed_list:\t{machine['affinity']}\n" in Path("/proc/self/status").read_text()
