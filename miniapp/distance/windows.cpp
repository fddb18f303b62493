#include <algorithm>
#include <cstdint>
#include <nearfield/miniapp/distance/windows.hpp>

namespace nearfield::app {

detail::Vec3i window_shape(const detail::Vec3i& grid, std::int64_t batch, std::int64_t room,
                           int alignment) {
  const std::int64_t aim = std::min(batch, room);
  const std::int64_t most = std::min(8 * batch, room);
  detail::Vec3i shape{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t layer = detail::Window{{}, shape}.size();
    std::int64_t side = aim / layer;
    if (side < alignment) {
      side = alignment;
      while (side > 1 && std::min<std::int64_t>(side, grid[axis]) * layer > most) side /= 2;
    } else if (side < grid[axis]) {
      // Windows of about equal size let writing overlap the most computing.
      const std::int64_t whole = grid[axis];
      const std::int64_t windows = detail::divide_up(whole, side - side % alignment);
      side = detail::divide_up(whole, windows * alignment) * alignment;
    }
    shape[axis] = static_cast<int>(std::min<std::int64_t>(side, grid[axis]));
    if (shape[axis] < grid[axis]) break;
  }
  return shape;
}

detail::Window window_at(const detail::Vec3i& grid, const detail::Vec3i& shape,
                         std::int64_t offset) {
  const detail::Vec3i first = detail::Window{{}, grid}.local(offset);
  return {first, lesser(shape, grid - first)};
}

}  // namespace nearfield::app
