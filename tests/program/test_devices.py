"""The device query."""

import os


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
