// What the operating system says about the host.
#pragma once

#include <cstdint>
#include <string>

namespace nearfield::app {

std::string host_name();
std::string cpu_name();

/// How much more this process can take: what the machine has free, within the limits of its
/// control groups, which is how Slurm and containers ration memory. `root` serves the tests.
std::int64_t free_host_bytes(const std::string& root = "");

/// The memory that this process holds, and the most it has held. Zero where the system is silent.
std::int64_t resident_bytes();
std::int64_t peak_resident_bytes();

}  // namespace nearfield::app
