// Finding the voids of a multi-region mesh, whose walls are each stored once.
#pragma once

#include <cstdint>
#include <vector>

#include "library/sign/sky_view.hpp"

namespace nearfield::detail {

/// For each sheet that bounds a void, the weight that makes it face into it. Else 0.
///
/// Like the shell of a cavity, all walls of a void face into it. An inner wall may face either way,
/// so a full region can look the same by chance. But chance also makes regions that nearly do, and
/// does not single out the largest.
std::vector<std::int8_t> find_walls_of_voids(const std::vector<Sheet>& sheets,
                                             const std::vector<SkyView>& sky);

}  // namespace nearfield::detail
