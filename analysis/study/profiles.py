"""A record's `profile`: what Nsight Compute found, as nsight.py stores it."""

import math
from typing import Any

from .fields import Fields

# The share of its peak that each part of a GPU reached, by the name of the limit that it sets.
UNITS = {
    "issue_rate": "issue",
    "l1_rate": "L1",
    "l2_rate": "L2",
    "memory_rate": "memory",
}
SUMS = ("seconds", "instructions", "memory_bytes")
MEANS = (*UNITS, "occupancy")
NUMBERS = (*SUMS, *MEANS, "active_lanes", "registers")
# If no unit is this busy, the kernel waits for latency. A unit this near the busiest limits it too:
# all that comes from memory also passes through L2.
BUSY, NEAR = 0.6, 0.1


def profile_of(record: Fields) -> dict[str, Any]:
    """The numbers are those of the kernel that takes the longest."""
    kernels = record.part("profile").parts("kernels")
    longest = max(kernels, key=lambda kernel: kernel.number("seconds", 0), default=Fields({}))
    total = sum(kernel.number("seconds", 0) for kernel in kernels)
    rates = {name: longest.number(unit) for unit, name in UNITS.items() if unit in longest}
    least = max([BUSY, *(rate - NEAR for rate in rates.values())])
    limits = [name for name, rate in rates.items() if rate >= least] or ["latency"]
    return {
        **{f"profile_{key}": longest.number(key) for key in NUMBERS},
        "profile_kernel": longest.text("name"),
        "profile_share": longest.number("seconds") / (total or math.nan),
        "profile_limit": ", ".join(limits) if rates else "",
    }
