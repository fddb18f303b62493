// Bounds on the shadow that some faces cast along x, and on where in x they lie.
#pragma once

#include "kernels/geometry/facet.hpp"
#include "portability/pack.hpp"

namespace nearfield::detail {

/// The values from `low` to `high`. Empty until something is included.
template <class T>
struct Interval {
  T low = INFINITY;
  T high = -INFINITY;

  NEARFIELD_INLINE void include(const Interval& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  NEARFIELD_INLINE void include(T a, T b, T c) { include({min(a, min(b, c)), max(a, max(b, c))}); }
  NEARFIELD_INLINE double centre() const { return 0.5 * low + 0.5 * high; }
  NEARFIELD_INLINE double radius() const { return 0.5 * high - 0.5 * low; }
  NEARFIELD_INLINE double farthest() const { return max(abs(low), abs(high)); }
};

/// Wide enough for its own rounding, and for that of a sum in floats of terms as large as `terms`.
NEARFIELD_INLINE Interval<float> widened(const Interval<double>& exact, double terms) {
  const double margin = 0x1p-21 * terms + 0x1p-126;
  return {static_cast<float>(exact.low - margin), static_cast<float>(exact.high + margin)};
}

/// A unit normal to the longest side of the facet's shadow.
NEARFIELD_INLINE Vec3f across_shadow(const Facet& facet) {
  const auto flat = [](const Vec3d& side) { return Vec3d{0, side.z, -side.y}; };
  const auto longer = [](const Vec3d& a, const Vec3d& b) { return dot(a, a) > dot(b, b) ? a : b; };
  const Vec3d normal =
      longer(longer(flat(facet.b - facet.a), flat(facet.c - facet.b)), flat(facet.a - facet.c));
  const double size = length(normal);
  return size > 0 ? vec_cast<float>(normal * (1 / size)) : Vec3f{0, 1, 0};
}

/// Where a box meets a slanted strip. The box of a tilted sliver covers those of all its
/// neighbours, but its strip is as thin as the sliver.
struct Shadow {
  Interval<float> x, y, z;
  float normal_y = 1, normal_z = 0;  ///< across the strip
  Interval<float> strip;

  NEARFIELD_INLINE bool is_empty() const { return y.low > y.high; }

  /// Around the facets that for_each_facet(visit) gives.
  template <class ForEachFacet>
  NEARFIELD_INLINE static Shadow around(const Vec3f& normal, const ForEachFacet& for_each_facet) {
    Interval<double> x, y, z, strip;
    const auto across = [&](const Vec3d& corner) {
      return normal.y * corner.y + normal.z * corner.z;
    };
    for_each_facet([&](const Facet& facet) {
      x.include(facet.a.x, facet.b.x, facet.c.x);
      y.include(facet.a.y, facet.b.y, facet.c.y);
      z.include(facet.a.z, facet.b.z, facet.c.z);
      strip.include(across(facet.a), across(facet.b), across(facet.c));
    });
    const double terms = y.farthest() + z.farthest();
    return {widened(x, x.farthest()), widened(y, terms), widened(z, terms), normal.y, normal.z,
            widened(strip, terms)};
  }

  /// It takes the direction of whichever part gives the narrower strip.
  NEARFIELD_INLINE static Shadow merge(Shadow a, Shadow b) {
    if (a.is_empty() || b.is_empty()) return a.is_empty() ? b : a;
    const Interval<float> a_across_b = a.extent_across(b);
    a.strip.include(b.extent_across(a));
    b.strip.include(a_across_b);
    Shadow both = a.strip.radius() <= b.strip.radius() ? a : b;
    both.x = {min(a.x.low, b.x.low), max(a.x.high, b.x.high)};
    both.y = {min(a.y.low, b.y.low), max(a.y.high, b.y.high)};
    both.z = {min(a.z.low, b.z.low), max(a.z.high, b.z.high)};
    return both;
  }

 private:
  /// The other's normal is a multiple of this one's, over which the strip bounds this shadow, plus
  /// a rest, over which the box does. The box alone may do better.
  NEARFIELD_INLINE Interval<float> extent_across(const Shadow& other) const {
    const Vec3d own{0, normal_y, normal_z};
    const Vec3d wanted{0, other.normal_y, other.normal_z};
    const auto extent = [&](double multiple) {
      const Vec3d rest = wanted - own * multiple;
      const double centre = multiple * strip.centre() + rest.y * y.centre() + rest.z * z.centre();
      const double radius =
          abs(multiple) * strip.radius() + abs(rest.y) * y.radius() + abs(rest.z) * z.radius();
      return widened({centre - radius, centre + radius}, y.farthest() + z.farthest());
    };
    const Interval<float> by_strip = extent(dot(own, wanted));
    const Interval<float> by_box = extent(0);
    return {max(by_strip.low, by_box.low), min(by_strip.high, by_box.high)};
  }
};

/// The part of a row from `from` to `to` in x.
struct RowPart {
  float from, to, y, z;
};

/// Eight shadows, laid out so that a row is tested against all of them at once.
struct alignas(32) EightShadows {
  float x_low[8], x_high[8], y_low[8], y_high[8], z_low[8], z_high[8];
  float normal_y[8], normal_z[8], strip_low[8], strip_high[8];

  NEARFIELD_INLINE Shadow get(int i) const {
    return {{x_low[i], x_high[i]}, {y_low[i], y_high[i]}, {z_low[i], z_high[i]},
            normal_y[i],           normal_z[i],           {strip_low[i], strip_high[i]}};
  }

  NEARFIELD_INLINE void set(int i, const Shadow& shadow) {
    x_low[i] = shadow.x.low;
    x_high[i] = shadow.x.high;
    y_low[i] = shadow.y.low;
    y_high[i] = shadow.y.high;
    z_low[i] = shadow.z.low;
    z_high[i] = shadow.z.high;
    normal_y[i] = shadow.normal_y;
    normal_z[i] = shadow.normal_z;
    strip_low[i] = shadow.strip.low;
    strip_high[i] = shadow.strip.high;
  }

  /// A bit for each that the row may meet. It has no branch, so that it makes vector code.
  NEARFIELD_INLINE unsigned met_by(const RowPart& row) const {
    using Four = Pack<float>;
    constexpr unsigned bits[4] = {1, 2, 4, 8};
    const auto bit_if = [](bool yes) { return yes ? ~0U : 0U; };
    unsigned met = 0;
    NEARFIELD_UNROLL
    for (int first = 0; first < 8; first += 4) {
      const auto load = [&](const float* eight) { return Four::load(eight + first); };
      const Four lows[] = {load(x_low), load(y_low), load(z_low), load(strip_low)};
      const Four highs[] = {load(x_high), load(y_high), load(z_high), load(strip_high)};
      const Four normals[] = {load(normal_y), load(normal_z)};
      unsigned four = 0;
      NEARFIELD_KEEP_AS_VECTOR
      for (int i = 0; i < 4; ++i) {
        const auto meets = [&](int axis, float from, float to) {
          return bit_if(lows[axis].value[i] <= to) & bit_if(from <= highs[axis].value[i]);
        };
        const float across = normals[0].value[i] * row.y + normals[1].value[i] * row.z;
        four |= bits[i] & meets(0, row.from, row.to) & meets(1, row.y, row.y) &
                meets(2, row.z, row.z) & meets(3, across, across);
      }
      met |= four << first;
    }
    return met;
  }
};

}  // namespace nearfield::detail
