"""The prediction of a run's time. Read `variants`, then `costs`, then `calibration`."""
