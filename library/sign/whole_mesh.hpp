// Findings about a mesh as a whole, which overrule those about its sheets.
#pragma once

#include <vector>

#include "library/sign/sheet_roles.hpp"
#include "library/sign/sky_view.hpp"

namespace nearfield::detail {

/// In an open room the walls face inward, and the furniture is seen only through the openings.
/// Turning the walls alone would bury it, so the file's orientation stands.
bool is_open_room(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky,
                  const std::vector<SheetRole>& roles);

/// The way that a surface which encloses nothing would face as a whole, or 0 if it has none.
Vec3d common_front(const std::vector<Sheet>& sheets);

/// True for terrain and panels, whole or in pieces.
bool encloses_nothing(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky,
                      const std::vector<SheetRole>& roles, const Vec3d& front);

}  // namespace nearfield::detail
