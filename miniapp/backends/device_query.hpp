// Asking Kokkos and the GPU's driver about devices.
#pragma once

#include <vector>

#include "miniapp/backends/backend.hpp"
#include "portability/device.hpp"

namespace nearfield::app {

/// The devices that `backend` can use. Of a CPU this fills in the limits of a team alone, and only
/// if Kokkos has started.
std::vector<detail::Device> query_devices(const Backend& backend);

/// The place among them of the one that a started backend computes on.
int device_in_use(const Backend& backend);

}  // namespace nearfield::app
