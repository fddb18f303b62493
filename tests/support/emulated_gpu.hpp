// A stand-in for a GPU's execution space, on which the variants take their GPU paths unchanged.
// Teams run on emulated lanes, and flat loops on Serial. A launch that a small card would refuse
// throws.
//
// It adds the few overloads to Kokkos that the variants call, so include it before them.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "portability/backends.hpp"
#include "tests/support/emulated_team.hpp"

namespace nearfield::testing {

/// An NVIDIA card if `Width` is 32, and an AMD card if it is 64.
template <int Width>
struct EmulatedGpu : detail::ReferenceSpace {
  using execution_space = EmulatedGpu;
};

// ---- Lanes

/// A call's return address is the place where lanes meet. So whatever includes this header must be
/// optimised so little that the compiler makes no copies of a call.
template <int Width>
struct EmulatedLanes {
  __attribute__((noinline)) static std::uint64_t vote(bool yes) {
    const std::uint64_t* all = meet_warp(__builtin_return_address(0), yes ? 1 : 0);
    std::uint64_t votes = 0;
    for (int lane = 0; lane < Width; ++lane) votes |= all[lane] << lane;
    return votes;
  }

  template <class T>
  __attribute__((noinline)) static T from(T value, int source) {
    std::uint64_t bits = 0;
    static_assert(sizeof(T) <= sizeof(bits));
    std::memcpy(&bits, &value, sizeof(T));
    std::memcpy(&value, meet_warp(__builtin_return_address(0), bits) + (source & (Width - 1)),
                sizeof(T));
    return value;
  }

  __attribute__((noinline)) static void sync() { meet_warp(__builtin_return_address(0)); }

  __attribute__((noinline)) static int running_sum(int value, int lane) {
    const std::uint64_t* all = meet_warp(__builtin_return_address(0), value);
    for (int before = 0; before < lane; ++before) value += static_cast<int>(all[before]);
    return value;
  }

  __attribute__((noinline)) static int reduce_max(int value, int /*lane*/) {
    const std::uint64_t* all = meet_warp(__builtin_return_address(0), value);
    for (int lane = 0; lane < Width; ++lane) value = std::max(value, static_cast<int>(all[lane]));
    return value;
  }
};

// ---- Limits

struct Launch {
  int lanes;  ///< of a team
  std::size_t scratch_bytes;
  int bound_lanes, bound_resident;  ///< the two numbers of LaunchBounds, 0 if not given
};

/// What a launch asks for that some card lacks, or nothing. A T4 has the least of everything among
/// NVIDIA's cards since the V100.
inline std::string too_much_in(const Launch& launch, int warp_width) {
  // Kokkos takes some scratch for itself.
  const std::size_t scratch = launch.scratch_bytes + sizeof(double) * (launch.lanes + 2);
  if (std::max(launch.lanes, launch.bound_lanes) > 1024) return "over 1,024 threads in a team";
  if (launch.bound_lanes != 0 && launch.lanes > launch.bound_lanes) return "a team past its bounds";
  if (scratch > 48 << 10) return "over 48 KiB of scratch for a team";
  if (warp_width == 64) {
    // Either number makes room for more waves on each SIMD, at the cost of their registers. Up to
    // 256 lanes have a SIMD for each wave.
    const bool starved =
        launch.bound_resident > 1 || launch.bound_lanes > std::max(launch.lanes, 256);
    return starved ? "more waves on a SIMD than a team has" : "";
  }
  const int teams = std::max(launch.bound_resident, 1);
  if (teams > 16) return "over 16 teams on a multiprocessor";
  if (teams * std::max(launch.lanes, launch.bound_lanes) > 1024) {
    return "over 1,024 threads on a multiprocessor";
  }
  return teams * scratch > 64 << 10 ? "over 64 KiB of scratch on a multiprocessor" : "";
}

/// The LaunchBounds among the properties of a policy.
template <class... Properties>
struct BoundsAmong : Kokkos::LaunchBounds<> {};
template <class First, class... Rest>
struct BoundsAmong<First, Rest...> : BoundsAmong<Rest...> {};
template <unsigned Lanes, unsigned Resident, class... Rest>
struct BoundsAmong<Kokkos::LaunchBounds<Lanes, Resident>, Rest...>
    : Kokkos::LaunchBounds<Lanes, Resident> {};

// ---- Teams

/// What one lane knows of its team. As on a GPU, every lane of a thread runs the team's body.
struct EmulatedMember {
  int league, teams;
  int thread, threads;
  int lane, lanes;
  char* scratch;
  std::size_t scratch_bytes;
  mutable std::size_t scratch_taken = 0;
  detail::ReferenceSpace::scratch_memory_space for_views =
      decltype(for_views)(scratch, static_cast<int>(scratch_bytes));

  int league_rank() const { return league; }
  int league_size() const { return teams; }
  int team_rank() const { return thread; }
  __attribute__((noinline)) void team_barrier() const { meet_team(__builtin_return_address(0)); }
  const auto& team_scratch(int /*level*/) const { return for_views; }
  const EmulatedMember& team_shmem() const { return *this; }
  void* get_shmem(std::size_t bytes) const {
    scratch_taken += bytes;
    return scratch_taken <= scratch_bytes ? scratch + scratch_taken - bytes : nullptr;
  }
};

/// The indices of a nested loop that fall to one of `sharers`.
struct LoopShare {
  int rank, sharers, end;
  int begin = 0;
};

// The variants' flat loops find these by the type of their argument.
template <int Width>
auto range(const EmulatedGpu<Width>& /*gpu*/, std::int64_t count) {
  return Kokkos::RangePolicy<detail::ReferenceSpace, Kokkos::IndexType<std::int64_t>>(0, count);
}
template <int Width>
auto uneven_range(const EmulatedGpu<Width>& gpu, std::int64_t count, int /*chunk*/ = 0) {
  return range(gpu, count);
}

}  // namespace nearfield::testing

namespace nearfield::detail {

template <>
struct LaneInstructions<32> : testing::EmulatedLanes<32> {};
template <>
struct LaneInstructions<64> : testing::EmulatedLanes<64> {};

template <int Width>
struct BackendTraits<testing::EmulatedGpu<Width>> {
  static constexpr bool is_gpu = true;
  static constexpr int warp_width = Width;
  static constexpr bool caps_registers = Width == 32;
};

}  // namespace nearfield::detail

namespace Kokkos {

template <int Width, class... Properties>
class TeamPolicy<nearfield::testing::EmulatedGpu<Width>, Properties...> {
 public:
  using member_type = nearfield::testing::EmulatedMember;

  TeamPolicy(nearfield::testing::EmulatedGpu<Width> /*gpu*/, int teams, int threads, int lanes = 1)
      : teams_(teams), threads_(threads), lanes_(lanes) {}

  static int vector_length_max() { return Width; }
  static int scratch_size_max(int /*level*/) { return (40 << 10) - 24; }
  std::size_t scratch_size(int /*level*/) const { return scratch_bytes_; }
  int team_size() const { return threads_; }
  template <class Body>
  int team_size_max(const Body& /*body*/, ParallelForTag /*tag*/) const {
    return static_cast<int>(Bounds::maxTperB == 0 ? 1024 : Bounds::maxTperB) / lanes_;
  }

  TeamPolicy& set_chunk_size(int /*teams*/) { return *this; }
  template <class PerTeamBytes>
  TeamPolicy& set_scratch_size(int /*level*/, const PerTeamBytes& bytes) {
    scratch_bytes_ = bytes.value;
    return *this;
  }

  void launch(const std::string& label, const std::function<void(const member_type&)>& body) const {
    const std::string excess = nearfield::testing::too_much_in(
        {threads_ * lanes_, scratch_bytes_, Bounds::maxTperB, Bounds::minBperSM}, Width);
    if (!excess.empty()) throw std::length_error(label + " counts on " + excess);

    // The lanes of a thread meet among themselves, also where they are fewer than a warp.
    const int meeting = lanes_ > 1 ? lanes_ : Width;
    for (int team = teams_ - 1; team >= 0; --team) {
      std::vector<char> scratch(scratch_bytes_, '\xff');  // NaN, or -1
      try {
        nearfield::testing::run_team(threads_ * lanes_, meeting, [&](int i) {
          body({team, teams_, i / lanes_, threads_, i % lanes_, lanes_, scratch.data(),
                scratch.size()});
        });
      } catch (const nearfield::testing::Divergence& fault) {
        throw nearfield::testing::Divergence(label + ": " + fault.what());
      }
    }
  }

 private:
  using Bounds = nearfield::testing::BoundsAmong<Properties...>;

  int teams_, threads_, lanes_;
  std::size_t scratch_bytes_ = 0;
};

template <int Width, class... Properties, class Body>
void parallel_for(const std::string& label,
                  const TeamPolicy<nearfield::testing::EmulatedGpu<Width>, Properties...>& policy,
                  const Body& body) {
  policy.launch(label, body);
}

inline auto TeamThreadRange(const nearfield::testing::EmulatedMember& team, int begin, int end) {
  return nearfield::testing::LoopShare{team.thread, team.threads, end, begin};
}
inline auto ThreadVectorRange(const nearfield::testing::EmulatedMember& team, int begin, int end) {
  return nearfield::testing::LoopShare{team.lane, team.lanes, end, begin};
}
inline auto TeamVectorRange(const nearfield::testing::EmulatedMember& team, int begin, int end) {
  return nearfield::testing::LoopShare{team.thread * team.lanes + team.lane,
                                       team.threads * team.lanes, end, begin};
}
inline auto TeamThreadRange(const nearfield::testing::EmulatedMember& team, int count) {
  return TeamThreadRange(team, 0, count);
}
inline auto ThreadVectorRange(const nearfield::testing::EmulatedMember& team, int count) {
  return ThreadVectorRange(team, 0, count);
}
inline auto TeamVectorRange(const nearfield::testing::EmulatedMember& team, int count) {
  return TeamVectorRange(team, 0, count);
}
inline auto PerThread(const nearfield::testing::EmulatedMember& team) {
  return ThreadVectorRange(team, 1);
}
inline auto PerTeam(const nearfield::testing::EmulatedMember& team) {
  return TeamVectorRange(team, 1);
}

template <class Body>
void parallel_for(const nearfield::testing::LoopShare& share, const Body& body) {
  for (int i = share.begin + share.rank; i < share.end; i += share.sharers) body(i);
}

template <class Body>
void single(const nearfield::testing::LoopShare& share, const Body& body) {
  if (share.rank == 0) body();
}

/// Over the lanes of a thread. Each of them gets the result.
template <class Body, class T, class Join>
void reduce_lanes(const nearfield::testing::LoopShare& share, const Body& body, T identity,
                  T& result, const Join& join) {
  T own = identity;
  parallel_for(share, [&](int i) { body(i, own); });
  result = own;
  if (share.sharers == 1) return;
  using nearfield::testing::meet_warp;
  const std::uint64_t* all = meet_warp(nullptr, reinterpret_cast<std::uintptr_t>(&own));
  result = identity;
  for (int lane = 0; lane < share.sharers; ++lane) join(result, *reinterpret_cast<T*>(all[lane]));
  meet_warp(nullptr);  // `own` must last until all have read it.
}

template <class Body, class T>
void parallel_reduce(const nearfield::testing::LoopShare& share, const Body& body,
                     const Min<T>& result) {
  reduce_lanes(share, body, reduction_identity<T>::min(), result.reference(),
               [](T& least, T other) { least = std::min(least, other); });
}

template <class Body, class T>
void parallel_reduce(const nearfield::testing::LoopShare& share, const Body& body, T& result) {
  reduce_lanes(share, body, reduction_identity<T>::sum(), result,
               [](T& sum, const T& other) { sum += other; });
}

/// A tile is a block of threads, so it has a block's limits. The indices run backwards.
template <int Width, class Order, class Index>
struct MDRangePolicy<nearfield::testing::EmulatedGpu<Width>, Order, Index> {
  using Point = std::array<std::int64_t, Order::rank>;
  Point end;

  MDRangePolicy(nearfield::testing::EmulatedGpu<Width> /*gpu*/, Point begin, Point its_end,
                Point tile)
      : end(its_end) {
    std::int64_t threads = 1;
    for (const std::int64_t side : tile) threads *= side;
    if (threads < 1 || threads > 512 || begin != Point{}) throw std::length_error("a bad MDRange");
  }
};

template <int Width, class Order, class Index, class Body>
void parallel_for(const std::string& /*label*/,
                  const MDRangePolicy<nearfield::testing::EmulatedGpu<Width>, Order, Index>& policy,
                  const Body& body) {
  std::int64_t count = 1;
  for (const std::int64_t side : policy.end) count *= side;
  while (count-- > 0) {
    auto indices = policy.end;
    std::int64_t rest = count;
    for (std::int64_t& index : indices) index = std::exchange(rest, rest / index) % index;
    std::apply(body, indices);
  }
}

// What Kokkos does for an execution space on its own is left to the host's.

template <int Width, class... Properties>
auto view_alloc(nearfield::testing::EmulatedGpu<Width> /*gpu*/, Properties&&... properties) {
  return view_alloc(properties...);
}

template <int Width, class T>
void deep_copy(const nearfield::testing::EmulatedGpu<Width>& /*gpu*/, const View<T, HostSpace>& to,
               const View<T, HostSpace>& from) {
  deep_copy(to, from);
}

template <int Width, class T, class... Properties>
void deep_copy(const nearfield::testing::EmulatedGpu<Width>& /*gpu*/,
               const View<T*, HostSpace, MemoryUnmanaged>& to,
               const View<T*, Properties...>& from) {
  deep_copy(to, from);
}

template <int Width>
void deep_copy(const nearfield::testing::EmulatedGpu<Width>& /*gpu*/,
               const View<int, HostSpace>& to, const int& value) {
  deep_copy(to, value);
}

}  // namespace Kokkos
