#include "miniapp/backends/device_query.hpp"

#include <limits>

#include "miniapp/backends/dispatch.hpp"

namespace nearfield::app {
namespace {

template <class Exec>
detail::Device host_limits() {
  detail::Device device;
  if (!Kokkos::is_initialized()) return device;
  using Policy = Kokkos::TeamPolicy<Exec>;
  const Policy policy(1, 1);
  const auto nothing = [](const typename Policy::member_type&) {};
  device.scratch_bytes = policy.scratch_size_max(0);
  device.team_size = policy.team_size_max(nothing, Kokkos::ParallelForTag());
  device.team_shape = {device.team_size, 1, 1};
  device.league_size = std::numeric_limits<decltype(policy.league_size())>::max();
  return device;
}

}  // namespace

std::vector<detail::Device> query_devices(const Backend& backend) {
  std::vector<detail::Device> devices;
  with_space(backend, [&](auto tag) {
    using Tag = decltype(tag);
    if constexpr (Tag::is_gpu) {
      devices = Tag::gpus();
    } else {
      devices = {host_limits<typename Tag::type>()};
    }
  });
  return devices;
}

int device_in_use(const Backend& backend) {
  int number = 0;
  with_space(backend, [&](auto tag) { number = tag.device_in_use(); });
  return number;
}

}  // namespace nearfield::app
