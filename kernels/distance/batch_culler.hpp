// Culling a batch of candidates for the eight parts of a cube. Each lane of a GPU's warp takes a
// candidate, and so does each element of a CPU's vector `Real`. It measures that from the centres
// of all eight parts, which share most of their products with its axes. A whole batch may improve
// the witnesses before any of it is judged.
//
// The loops over candidates stay rolled: a GPU's warps are all at different places in this code,
// and they stall once it outgrows the instruction cache.
#pragma once

#include "kernels/distance/gains.hpp"
#include "kernels/distance/witness.hpp"
#include "portability/gathered.hpp"

namespace nearfield::detail {

/// How a triangle's distance from a part's centre is bounded.
enum class TriangleBound {
  exact,
  by_vertices,  ///< for half the arithmetic, and nearly as tight if it is smaller than a part
};

template <class Real, int Width>
class BatchCuller {
 public:
  NEARFIELD_INLINE BatchCuller(const Search& search, const Parts& parts,
                               const Witness& first_witness, const Warp<Width>& warp,
                               Witnesses& witnesses)
      : search_(search), warp_(warp), witnesses_(witnesses) {
    witnesses.start(parts, search.reach(), first_witness, warp);
  }

  /// Tests `groups` of `Siblings` nodes, which start at first_of(0), first_of(1) and so on. It
  /// hands them over as take(ref, parts).
  template <unsigned Siblings, bool ByCones, class FirstOf, class Take>
  NEARFIELD_INLINE void cull_nodes(int groups, const FirstOf& first_of, const Take& take) {
    const int count = groups * Siblings;
    search_.results.counter.add(warp_, Test::batched_node, count, 8);
    // Node i + k, where one of the two is a multiple of `Siblings`. Siblings so share an address.
    const auto index_at = [&](unsigned i, unsigned k) {
      const std::size_t first =
          static_cast<unsigned>(first_of(min<int>(i / Siblings + k / Siblings, groups - 1)));
      return first + (elements<Real> > 1 ? k : i + k) % Siblings;
    };
    const auto node_at = [&](int i, int k) -> const Node& {
      return search_.tree.nodes[index_at(i, k)];
    };
    const auto nodes_at = [&](int i) {
      return Gathered<Node, Real>([&](int k) -> const Node& { return node_at(i, k); });
    };

    Gains<Real> gains;
    L1BallOf<Real> next = nodes_at(warp_.lane).get(&Node::ball);
    NEARFIELD_KEEP_ROLLED
    for (int i = warp_.lane; i < count; i += step) {
      const L1BallOf<Real> ball = next;
      next = nodes_at(i + step).get(&Node::ball);  // early, since it comes from far
      // A bound flatters a thick box. Its centre tells better how near its surface is.
      Real estimates[8];
      if (all_at_most(ball.radius, large_radius())) {
        for_each_part([&](int part) {
          estimates[part] = squared_length(offset_from(ball.centre, centre(part)));
        });
      } else {
        const OrientedBox<Real> box = boxes_of_large_leaves(nodes_at(i));
        for_each_part([&](int part) {
          estimates[part] = squared_distance(box, offset_from(ball.centre, centre(part)));
        });
      }
      gains.add(witnesses_, estimates, i);
    }
    improve_witnesses(gains, [&](int i) {
      const Node& node = node_at(0, i);
      return is_large_leaf(node) ? node.ref : NodeRef{node.central_triangle, 1};
    });

    const bool by_cones = ByCones && search_.tree.cones != nullptr;
    if (by_cones) search_.results.counter.add(warp_, Test::batched_cone, count, 8);
    const float squared_reach = witnesses_.greatest_squared_cap();
    NEARFIELD_KEEP_ROLLED
    for (int i = warp_.lane; i - warp_.lane < count; i += step) {
      const auto nodes = nodes_at(i);
      const L1BallOf<Real> ball = nodes.get(&Node::ball);
      const OrientedBox<Real> box = nodes.get(&Node::box);
      Real bounds[8];
      for_each_part([&](int part) {
        bounds[part] = squared_distance(box, offset_from(ball.centre, centre(part)));
      });
      if (by_cones) {
        const Gathered<NormalCone, Real> cones(
            [&](int k) -> const NormalCone& { return search_.tree.cones[index_at(i, k)]; });
        const WidenedCone<Real> cone(cones.get(&NormalCone::cone), box, witnesses_.parts().half,
                                     squared_reach);
        for_each_part([&](int part) {
          bounds[part] =
              by_sign(cone.depth(offset_from(ball.centre, centre(part))), INFINITY, bounds[part]);
        });
      }
      hand_over(witnesses_.may_need<true>(bounds, Real(0.0F), ball), count - i,
                [&](int k, unsigned parts) {
                  take(elements<Real> > 1 ? node_at(i, k).ref : nodes[0].ref, parts);
                });
    }
    warp_.sync();
  }

  /// The same for a batch of `count` triangles, with take(i, parts).
  template <TriangleBound Bound, class Take>
  NEARFIELD_INLINE void cull_triangles(const int* triangles, int count, const Take& take) {
    constexpr bool is_exact = Bound == TriangleBound::exact;
    search_.results.counter.add(warp_, is_exact ? Test::batched_triangle : Test::batched_vertices,
                                count, 8);
    // A warp takes the batch in one step, and a CPU thread in several.
    constexpr int room = tuning::Lists<Width>::batch / step;
    const int steps = room > 1 ? divide_up(count, step) : 1;
    const BoundedTriangle* own[room * elements<Real>];
    for (int k = 0; k < steps * elements<Real>; ++k) {
      own[k] = search_.tree.triangles + triangles[min(k * Width + warp_.lane, count - 1)];
    }

    struct {
      L1BallOf<Real> ball;
      Real estimates[8];
      Real sag;
    } measured[room];
    Gains<Real> gains;
    for (int s = 0; s < steps; ++s) {
      const Gathered<BoundedTriangle, Real> gathered(
          [&](int k) -> const BoundedTriangle& { return *own[s * elements<Real> + k]; });
      measured[s].ball = gathered.get(&BoundedTriangle::ball);
      const TriangleOf<Real> triangle = gathered.get(&BoundedTriangle::triangle);
      const auto measure = [&](const Real& sag, const auto& squared_distance_from) {
        measured[s].sag = sag;
        for_each_part(
            [&](int part) { measured[s].estimates[part] = squared_distance_from(centre(part)); });
      };
      if (search_.to_vertices) {
        measure(0.0F, [&](const Vec3<Real>& p) { return squared_distance(triangle, p, true); });
      } else if constexpr (is_exact) {
        measure(0.0F, [&](const Vec3<Real>& p) { return squared_distance(triangle, p); });
      } else {
        measure(sag_of(triangle),
                [&](const Vec3<Real>& p) { return squared_to_vertices(triangle, p); });
      }
      gains.template add<room == 1>(witnesses_, measured[s].estimates, s * step + warp_.lane);
    }
    improve_witnesses(gains, [&](int i) { return NodeRef{triangles[min(i, count - 1)], 1}; });

    for (int s = 0; s < steps; ++s) {
      const int i = s * step + warp_.lane;
      hand_over(
          witnesses_.may_need<false>(measured[s].estimates, measured[s].sag, measured[s].ball),
          count - i, [&](int k, unsigned parts) { take(i + k, parts); });
    }
    warp_.sync();
  }

 private:
  /// The candidates that are tested at once.
  static constexpr int step = Width * elements<Real>;

  NEARFIELD_INLINE Vec3<Real> centre(int part) const {
    const Vec3f own = witnesses_.parts().centre(part);
    return {own.x, own.y, own.z};
  }

  /// For a leaf as large as a floor, neither its centre nor any one of its triangles speaks.
  NEARFIELD_INLINE float large_radius() const { return 8 * witnesses_.parts().radius; }
  NEARFIELD_INLINE bool is_large_leaf(const Node& node) const {
    return node.ball.radius > large_radius() && node.ref.is_leaf();
  }
  /// The other nodes' boxes shrink to their centres.
  NEARFIELD_INLINE OrientedBox<Real> boxes_of_large_leaves(
      const Gathered<Node, Real>& nodes) const {
    Real share = 0.0F;
    for (int k = 0; k < elements<Real>; ++k) set_element(share, k, is_large_leaf(nodes[k]) ? 1 : 0);
    const OrientedBox<Real> box = nodes.get(&Node::box);
    return {box.u, box.v, box.half * share};
  }

  /// Calls take(element, parts), with a bit in `parts` for each part that needs the candidate. All
  /// lanes of a warp call it together, with no bits if they have none `left`. A CPU skips those.
  template <class Take>
  NEARFIELD_INLINE void hand_over(const Real& parts, int left, const Take& take) const {
    if constexpr (elements<Real> == 1) {
      take(0, left > 0 ? bit_cast<unsigned>(parts) : 0);
    } else {
      unsigned needed = flagged_elements(parts) & ((1U << min(left, step)) - 1);
      for (; needed != 0; needed &= needed - 1) {
        take(lowest_bit(needed), bit_cast<unsigned>(parts[lowest_bit(needed)]));
      }
    }
  }

  /// The candidate with the greatest gain for a part may give it a new witness, on triangles_of(i).
  template <class TrianglesOf>
  NEARFIELD_INLINE void improve_witnesses(const Gains<Real>& gains,
                                          const TrianglesOf& triangles_of) {
    // A witness that is only a little nearer would not repay the work of finding it.
    const float radius = witnesses_.parts().radius;
    gains.for_each_best(warp_, tuning::least_gain * radius * radius, [&](int part, int place) {
      const NodeRef run = triangles_of(place);
      const Vec3f centre = witnesses_.parts().centre(part);
      NEARFIELD_KEEP_ROLLED
      for (int t = run.first; t < run.first + run.triangles; ++t) {
        const Witness witness = witness_on(search_.tree, t, centre);
        if (squared_length(witness.point - centre) < witnesses_.squared(part))
          witnesses_.set(part, witness);
      }
    });
  }

  const Search& search_;
  Warp<Width> warp_;
  Witnesses& witnesses_;
};

}  // namespace nearfield::detail
