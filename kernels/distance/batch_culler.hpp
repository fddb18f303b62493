// Culling a batch of candidates for the eight parts of a cube. Each candidate is measured against
// all eight at once, in a Float8. On a GPU the lanes of a warp take different candidates; on a CPU
// the Float8 is the vector register. A whole batch may improve the witnesses before any of it is
// judged.
//
// Its loops stay rolled: a GPU's warps are all at different places in this code, and they stall
// once it outgrows the instruction cache.
#pragma once

#include "kernels/distance/tuning.hpp"
#include "kernels/distance/witness.hpp"

namespace nearfield::detail {

template <class Real8, int Width>
class BatchCuller {
 public:
  NEARFIELD_INLINE BatchCuller(const Search& search, const Parts& parts,
                               const Witness& first_witness, const Warp<Width>& warp,
                               Witnesses<Real8>& witnesses)
      : tree_(search.tree),
        counter_(search.results.counter),
        parts_(parts),
        band_(search.reach()),
        to_vertices_(search.to_vertices),
        warp_(warp),
        witnesses_(witnesses) {
    NEARFIELD_KEEP_ROLLED
    for (int part = warp.lane; part < 8; part += Width) {
      witnesses.set(part, first_witness, parts, band_);
    }
    warp.sync();
  }

  /// Tests node_of(0) to node_of(count - 1). All lanes call take(ref, parts) together, with a bit
  /// in `parts` for each part that needs the node. Lanes past the end repeat the last, with none.
  template <class NodeOf, class Take>
  NEARFIELD_INLINE void cull_nodes(int count, const NodeOf& node_of, const Take& take) {
    counter_.add(warp_, Test::batched_node, count, 8);
    const Vec3<Real8> centres = parts_.centres<Real8>();
    const auto node_at = [&](int i) -> const Node& {
      return tree_.nodes[node_of(min(i, count - 1))];
    };

    Real8 gains = 0.0F;
    L1Ball next = node_at(warp_.lane).ball;
    NEARFIELD_KEEP_ROLLED
    for (int i = warp_.lane; i < count; i += Width) {
      const L1Ball ball = next;
      next = node_at(i + Width).ball;  // early, since it comes from far
      // A bound flatters a thick box. Its centre tells better how near its surface is.
      const Real8 estimate = is_large(ball) && node_at(i).ref.is_leaf()
                                 ? squared_distance(Node(node_at(i)), centres)
                                 : squared_length(offset_from(ball.centre, centres));
      gains = max(gains, gain(estimate, i));
    }
    improve_witnesses(gains, [&](int i) {
      const Node& node = node_at(i);
      return is_large(node.ball) && node.ref.is_leaf() ? node.ref
                                                       : NodeRef{node.central_triangle, 1};
    });

    NEARFIELD_KEEP_ROLLED
    for (int i = warp_.lane; i - warp_.lane < count; i += Width) {
      Fetched<Node> node = node_at(i);
      const Real8 bound = squared_distance(node, centres);
      const unsigned parts =
          witnesses_.may_need(bound, node.ball, parts_) & witnesses_.may_reach(bound);
      take(node.ref, i < count ? parts : 0);
    }
    warp_.sync();
  }

  /// The same for a batch of `count` triangles, with take(i, parts).
  template <class Take>
  NEARFIELD_INLINE void cull_triangles(const int* triangles, int count, const Take& take) {
    counter_.add(warp_, Test::batched_triangle, count, 8);
    const Vec3<Real8> centres = parts_.centres<Real8>();
    // A lane has one triangle, and a CPU thread has them all.
    constexpr int room = tuning::Lists<Width>::batch / Width;
    const int own = Width > 1 ? 1 : count;
    const auto place = [&](int k) { return Width > 1 ? min(warp_.lane, count - 1) : k; };

    Real8 distances[room];
    L1Ball balls[room];
    Real8 gains = 0.0F;
    for (int k = 0; k < own; ++k) {
      const BoundedTriangle& bounded = tree_.triangles[triangles[place(k)]];
      balls[k] = bounded.ball;
      distances[k] = squared_distance(bounded.triangle, centres, to_vertices_);
      gains = Width > 1 ? gain(distances[k], place(k)) : max(gains, gain(distances[k], k));
    }
    improve_witnesses(gains, [&](int i) { return NodeRef{triangles[i], 1}; });

    for (int k = 0; k < own; ++k) {
      const unsigned parts = witnesses_.may_need(distances[k], balls[k], parts_);
      take(place(k), warp_.lane < count ? parts : 0);
    }
    warp_.sync();
  }

 private:
  /// The low bits of a gain carry its candidate's place, so that one maximum finds both.
  static constexpr int place_bits = tuning::longest_batch - 1;

  /// For a leaf as large as a floor, neither its centre nor any one of its triangles speaks.
  NEARFIELD_INLINE bool is_large(const L1Ball& ball) const {
    return ball.radius > 8 * parts_.radius;
  }

  /// How much nearer than each witness the i-th candidate seems to be.
  NEARFIELD_INLINE Real8 gain(const Real8& estimate, int i) const {
    return tagged(witnesses_.squared() - estimate, place_bits, i);
  }

  /// The candidate with the greatest gain for a part may give it a new witness, on triangles_of(i).
  template <class TrianglesOf>
  NEARFIELD_INLINE void improve_witnesses(Real8 gains, const TrianglesOf& triangles_of) {
    // A witness that is only a little nearer would not repay the work of finding it.
    const float worthwhile = tuning::least_gain * parts_.radius * parts_.radius;
    if (warp_.vote(greatest_element(gains) > worthwhile) == 0) return;
    warp_.sync();
    NEARFIELD_UNROLL
    for (int part = 0; part < 8 && Width > 1; ++part) {
      gains.set(part, bit_cast<float>(warp_.reduce_max(bit_cast<int>(gains[part]))));
    }
    NEARFIELD_KEEP_ROLLED
    for (int part = warp_.lane; part < 8; part += Width) {
      const int best = bit_cast<int>(pick(gains, part));
      if (best <= place_bits || pick(gains, part) <= worthwhile) continue;
      const NodeRef run = triangles_of(best & place_bits);
      NEARFIELD_KEEP_ROLLED
      for (int t = run.first; t < run.first + run.triangles; ++t) try_witness(part, t);
    }
    warp_.sync();
  }

  NEARFIELD_INLINE void try_witness(int part, int triangle) {
    const Vec3f centre = parts_.centre(part);
    const Witness witness = witness_on(tree_, triangle, centre);
    if (squared_length(witness.point - centre) < witnesses_.squared()[part]) {
      witnesses_.set(part, witness, parts_, band_);
    }
  }

  const ObbTree& tree_;
  const Counter& counter_;
  Parts parts_;
  float band_;  // the distance beyond which nothing matters
  bool to_vertices_;
  Warp<Width> warp_;
  Witnesses<Real8>& witnesses_;
};

}  // namespace nearfield::detail
