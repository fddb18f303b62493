// The kernels that walk wide on a GPU. They pass on samples that need more work as marks: a bit for
// each, in a byte for each packet.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/distance/wide_packets.hpp"
#include "portability/loops.hpp"

namespace nearfield::detail {

/// A whole warp to each of `count` samples. It calls take(i, squared, id) in one lane.
template <class Exec, class PositionOf, class Take>
void walk_wide_singly(const std::string& label, const Exec& exec, const Search& search,
                      std::int64_t count, const PositionOf& position_of, const Take& take) {
  using Walk = WideWalk<NearestPacket<float, true>, BackendTraits<Exec>::warp_width>;
  for_each_warp<typename Walk::Scratch, 2>(
      label, exec, count,
      KOKKOS_LAMBDA(int i, const WarpOf<Exec>& warp, typename Walk::Scratch& scratch) {
        auto& lone = scratch.packets[0];
        if (warp.lane == 0) lone.set(0, search, position_of(i), 0);
        Walk(search, warp, scratch).run(1);
        if (warp.lane == 0) take(i, lone.squared(0), lone.id(0));
      });
}

/// Walks for the bricks in `list`, or all of them if that is null. One lane calls
/// prepare(packet, i, brick, sample) for each sample before, and finish(packet, i, sample) after.
/// What that returns goes to the sample's bit in `marks`, unless those are null.
template <class Packet, class Exec, class Prepare, class Finish>
void walk_wide(const std::string& label, const Exec& exec, const Search& search, const int* list,
               std::int64_t count, std::uint8_t* marks, const Prepare& prepare,
               const Finish& finish) {
  using Walk = WideWalk<Packet, BackendTraits<Exec>::warp_width>;
  // Few bricks are shared among more warps, which waste more lanes but fill the GPU.
  int shares = 1;
  while (shares < 8 && count * shares < 1 << 16) shares *= 2;
  const int size = brick_size / shares;
  for_each_warp<typename Walk::Scratch, 2, 640>(
      label, exec, count * shares,
      KOKKOS_LAMBDA(int share, const WarpOf<Exec>& warp, typename Walk::Scratch& scratch) {
        const int brick = list != nullptr ? list[share / shares] : share / shares;
        const int begin = share % shares * size;
        for (int i = warp.lane; i < size; i += warp.width) {
          prepare(scratch.packets[i / 8], i % 8, brick, search.in_brick(brick, begin + i));
        }
        Walk(search, warp, scratch).run(size / 8);
        NEARFIELD_KEEP_ROLLED
        for (int i = warp.lane; i - warp.lane < size; i += warp.width) {
          const Sample sample = i < size ? search.in_brick(brick, begin + i) : Sample{{}, -1};
          const std::uint64_t votes =
              warp.vote(sample.offset >= 0 && finish(scratch.packets[i / 8], i % 8, sample));
          if (marks == nullptr || i % 8 != 0 || i >= size) continue;
          marks[brick * most_wide_packets + (begin + i) / 8] = votes >> warp.lane & 0xff;
        }
      });
}

/// Marks the samples that are in doubt.
template <bool TrackIds, class Exec>
void answer_wide(const Exec& exec, const Search& search, const int* seeds, const int* list,
                 std::int64_t count, std::uint8_t* marks) {
  using Packet = NearestPacket<Float8<OneFloat>, TrackIds>;
  walk_wide<Packet>(
      "nearfield::distance::wide", exec, search, list, count, marks,
      KOKKOS_LAMBDA(Packet & packet, int i, int brick, const Sample& sample) {
        packet.set(i, search, sample.position, seeds[brick]);
      },
      KOKKOS_LAMBDA(const Packet& packet, int i, const Sample& sample) {
        search.store(sample.offset, packet.squared(i), packet.id(i));
        return search.tolerance.doubts(search.frame.local(sample.position),
                                       search.stored_distance(sample.offset));
      });
}

/// Marks the few samples that it cannot settle.
template <class Exec>
void refine_wide(const Exec& exec, const Search& search, std::uint8_t* marks) {
  walk_wide<SuspectsPacket>(
      "nearfield::distance::refine_wide", exec, search, nullptr, search.bricks(), marks,
      KOKKOS_LAMBDA(SuspectsPacket & packet, int i, int /*brick*/, const Sample& sample) {
        Refinement<float> refinement(search);
        if (sample.offset >= 0) refinement.add(0, sample.offset, sample.position);
        packet.set(i, refinement);
      },
      KOKKOS_LAMBDA(const SuspectsPacket& packet, int i, const Sample& sample) {
        Refinement<float> refinement(search);
        refinement.add(0, sample.offset, sample.position);
        return !packet.refine(i, search.tree, refinement);
      });
}

/// The search for its marked points alone, which it lists in `order`.
template <class Exec>
Search only_marked(const Exec& exec, Search search, const std::uint8_t* marks, int* order) {
  const int* all = search.point_order;
  int count = 0;
  Kokkos::parallel_scan(
      "nearfield::distance::list_marked", range(exec, search.bricks() * most_wide_packets),
      KOKKOS_LAMBDA(std::int64_t packet, int& before, bool final) {
        const unsigned bits = marks[packet];
        for (int i = 0, place = before; final && bits >> i != 0; ++i) {
          if ((bits >> i & 1) != 0) order[place++] = all[8 * packet + i];
        }
        before += count_bits(bits);
      },
      count);
  search.samples = Samples::list(search.samples.points, count);
  search.point_order = order;
  return search;
}

}  // namespace nearfield::detail
