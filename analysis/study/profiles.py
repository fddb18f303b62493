"""A record's `profile`: what Nsight Compute found, as nsight.py stores it."""

import math
from typing import Any

from .fields import Fields

# The share of its peak that each part of a GPU reached, by the name of the limit that it sets.
UNITS = {
    "issue_rate": "instruction issue",
    "l1_rate": "L1 cache",
    "l2_rate": "L2 cache",
    "memory_rate": "memory",
}
SUMS = ("seconds", "instructions", "memory_bytes")
MEANS = (*UNITS, "occupancy")
NUMBERS = (*SUMS, *MEANS, "active_lanes", "registers")
# If no unit is this busy, Nsight Compute's own rule blames latency.
BUSY = 0.6


def profile_of(record: Fields) -> dict[str, Any]:
    """The numbers are those of the kernel that takes the longest."""
    kernels = record.part("profile").parts("kernels")
    longest = max(kernels, key=lambda kernel: kernel.number("seconds", 0), default=Fields({}))
    total = sum(kernel.number("seconds", 0) for kernel in kernels)
    busiest = max(UNITS, key=lambda unit: longest.number(unit, 0))
    limit = UNITS[busiest] if longest.number(busiest, 0) >= BUSY else "latency"
    return {
        **{f"profile_{key}": longest.number(key) for key in NUMBERS},
        "profile_kernel": longest.text("name"),
        "profile_share": longest.number("seconds") / (total or math.nan),
        "profile_limit": limit if busiest in longest else "",
    }
