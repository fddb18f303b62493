// What a ray of the repair crosses on its way out of the mesh.
#pragma once

#include <climits>
#include <cstdint>

#include "kernels/sign/capsule.hpp"
#include "kernels/sign/copies.hpp"
#include "kernels/sign/probe.hpp"
#include "kernels/sign/ray_count.hpp"
#include "kernels/sign/walk.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

struct RayCrossing {
  int way;       ///< 1 from behind, -1 from the front, 0 for a miss
  double along;  ///< in lengths of the ray's direction
};

/// Rays are random, so unlike rows they need no rule for running through an edge.
NEARFIELD_INLINE RayCrossing ray_crossing(const ProbeRay& ray, const Facet& facet) {
  const Vec3d a = facet.a - ray.origin;
  const Vec3d ab = facet.b - facet.a;
  const Vec3d ac = facet.c - facet.a;
  const Vec3d normal = cross(ab, ac);
  const Vec3d moment = cross(ray.direction, a);
  const double facing = dot(ray.direction, normal);
  const double way = facing > 0 ? 1 : -1;
  const double share_b = -way * dot(moment, ac);
  const double share_c = way * dot(moment, ab);
  const bool within = share_b >= 0 && share_c >= 0 && share_b + share_c < way * facing;
  if (!within || way * dot(a, normal) <= 0) return {0, 0};
  return {static_cast<int>(way), dot(a, normal) / facing};
}

/// False for an empty box. `inverse` is that of the ray's direction.
NEARFIELD_INLINE bool ray_meets(const Vec3d& origin, const Vec3d& inverse, double reach,
                                const Box<double>& box) {
  double enter = 0;
  double leave = reach;
  NEARFIELD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const double low = (box.low[axis] - origin[axis]) * inverse[axis];
    const double high = (box.high[axis] - origin[axis]) * inverse[axis];
    enter = max(enter, inverse[axis] < 0 ? high : low);
    leave = min(leave, inverse[axis] < 0 ? low : high);
  }
  return enter <= leave * (1 + 0x1p-20);
}

/// The faces that rays can meet, as the sheets' settings have them.
struct RayTargets {
  static constexpr int no_sheet = -1;

  const Vec3d* vertices;
  const Vec3i* triangles;
  const std::int8_t* weights;
  const Copies* copies;  ///< If not null, a face weighs what all its copies do together.
  const int* sheet_of;   ///< `no_sheet` for a face that has no area or does not count
  const SheetSetting* settings;

  NEARFIELD_INLINE Facet facet(int face) const { return facet_of(vertices, triangles[face]); }
  NEARFIELD_INLINE int weight(int face) const {
    return copies != nullptr ? copies[face].net : weights[face] * settings[sheet_of[face]].weight;
  }
  NEARFIELD_INLINE bool is_present(int face) const {
    if (sheet_of[face] == no_sheet) return false;
    const SheetSetting& setting = settings[sheet_of[face]];
    return weight(face) != 0 || setting.opaque || setting.stops_own;
  }
};

/// The faces in some order, cut into runs of equal length.
struct FaceRuns {
  const int* order;  ///< null for the order of the file
  int faces;
  int length;

  NEARFIELD_INLINE int count() const { return divide_up(faces, length); }

  /// Visits every `stride`-th face of a run.
  template <class Visit>
  NEARFIELD_INLINE void for_each_face(int run, int first, int stride, const Visit& visit) const {
    for (int i = run * length + first; i < min(faces, (run + 1) * length); i += stride) {
      visit(order != nullptr ? order[i] : i);
    }
  }
};

/// A tree of boxes, with a run of faces in each leaf.
struct RayTree {
  TreeShape shape;
  const Box<double>* boxes;
  const Capsule* capsules;  ///< null unless the mesh has many slivers
  FaceRuns runs;

  /// Within `reach` lengths of the ray's direction, whose `inverse` is given.
  NEARFIELD_INLINE bool meets(int node, const ProbeRay& ray, const Vec3d& inverse,
                              double reach) const {
    return ray_meets(ray.origin, inverse, reach, boxes[node]) &&
           (capsules == nullptr || !capsules[node].is_missed_by(ray));
  }

  /// A warp walks as one, and its lanes share the faces of a leaf. The walk ends once the ray has
  /// `most_hits`, and then nothing else in the count is to be relied on.
  template <int Width>
  NEARFIELD_INLINE RayCount count(const Warp<Width>& warp, const RayTargets& targets,
                                  const SheetProbe& probe, const ProbeRay& ray,
                                  int most_hits) const {
    const Vec3d inverse = ray.inverse_direction();
    const auto sum = [&](int value) { return warp.from(warp.running_sum(value), Width - 1); };
    RayCount found{};  // by this lane
    shape.walk([&](int node) {
      if (!meets(node, ray, inverse, INFINITY)) return Next::pass;
      if (!shape.is_leaf(node)) return Next::descend;
      runs.for_each_face(shape.item(node), warp.lane, Width, [&](int face) {
        const int way = ray_crossing(ray, targets.facet(face)).way;
        if (way == 0 || face == probe.face || !targets.is_present(face)) return;
        const int sheet = targets.sheet_of[face];
        found.add(way * targets.weight(face), targets.settings[sheet], sheet == probe.sheet);
      });
      return sum(found.hits()) >= most_hits ? Next::stop : Next::pass;
    });
    return {sum(found.others),   sum(found.own),         sum(found.turned),
            sum(found.own_hits), sum(found.opaque_hits), RayCount::sky};
  }

  /// Calls visit(face, way) for the faces that a ray crosses within the length of its direction,
  /// each in one lane, until that returns false.
  template <int Width, class Visit>
  NEARFIELD_INLINE void for_each_in_step(const Warp<Width>& warp, const RayTargets& targets,
                                         const ProbeRay& ray, const Visit& visit) const {
    const Vec3d inverse = ray.inverse_direction();
    bool goes_on = true;
    shape.walk([&](int node) {
      if (!meets(node, ray, inverse, 1)) return Next::pass;
      if (!shape.is_leaf(node)) return Next::descend;
      runs.for_each_face(shape.item(node), warp.lane, Width, [&](int face) {
        const RayCrossing crossing = ray_crossing(ray, targets.facet(face));
        if (crossing.way == 0 || crossing.along > 1) return;
        if (targets.sheet_of[face] == RayTargets::no_sheet) return;
        goes_on = goes_on && visit(face, crossing.way);
      });
      return warp.vote(!goes_on) == 0 ? Next::pass : Next::stop;
    });
  }

  /// RayCount::first_side. Among sides at one distance, the lowest number wins.
  template <int Width>
  NEARFIELD_INLINE int first_side(const Warp<Width>& warp, const RayTargets& targets,
                                  const SheetProbe& probe, const ProbeRay& ray) const {
    const Vec3d inverse = ray.inverse_direction();
    // Positive floats are in the order of their bits, and a warp can find the least of integers.
    const auto least = [&](int value) { return -warp.reduce_max(-value); };
    int nearest = bit_cast<int>(float{INFINITY});
    int own_nearest = nearest;
    int own_side = RayCount::sky;
    const auto visit = [&](int node) {
      const double reach = bit_cast<float>(nearest);
      if (!meets(node, ray, inverse, reach)) return Next::pass;
      if (!shape.is_leaf(node)) return Next::descend;
      runs.for_each_face(shape.item(node), warp.lane, Width, [&](int face) {
        const RayCrossing crossing = ray_crossing(ray, targets.facet(face));
        if (crossing.way == 0 || face == probe.face) return;
        if (targets.sheet_of[face] == RayTargets::no_sheet) return;
        const int along = bit_cast<int>(static_cast<float>(crossing.along));
        const int side =
            2 * targets.sheet_of[face] + (crossing.way == targets.weights[face] ? 1 : 0);
        if (along > own_nearest || (along == own_nearest && side > own_side)) return;
        own_nearest = along;
        own_side = side;
      });
      nearest = least(own_nearest);
      return Next::pass;
    };
    shape.walk(visit, [&](const Children& both) {
      return dot(ray.direction, boxes[both.right].centre() - boxes[both.left].centre()) < 0;
    });
    return least(own_nearest == nearest ? own_side : INT_MAX);
  }
};

}  // namespace nearfield::detail
