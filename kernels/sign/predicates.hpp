// Exact answers to the one question that signs rest on: seen along x, on which side of a line does
// a point lie? Every multiply-add that matters is spelt out, so no compiler can fuse or split it.
#pragma once

#include <cmath>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

NEARFIELD_INLINE constexpr int sign_of(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

/// A sum of up to six products, without rounding: its parts grow in size and share no bits.
class ExactSum {
 public:
  NEARFIELD_INLINE void add_product(double a, double b) {
    const double rounded = ::fma(a, b, 0.0);
    add(::fma(a, b, -rounded));
    add(rounded);
  }

  /// Right to a few roundings, and so in its sign.
  NEARFIELD_INLINE double value() const {
    double total = 0;
    for (int i = 0; i < count_; ++i) total += parts_[i];
    return total;
  }

 private:
  /// Carries `term` up through the parts, and keeps what each addition rounds away.
  NEARFIELD_INLINE void add(double term) {
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      const double sum = term + parts_[i];
      const double taken = sum - term;
      const double lost = (term - (sum - taken)) + (parts_[i] - taken);
      if (lost != 0) parts_[kept++] = lost;
      term = sum;
    }
    if (term != 0) parts_[kept++] = term;
    count_ = kept;
  }

  double parts_[12] = {};
  int count_ = 0;
};

/// Twice the signed area of the shadow that the triangle pab casts along x. Its sign is exact, and
/// its relative error is under 2^-33.
NEARFIELD_INLINE double shadow_area(const Vec3d& p, const Vec3d& a, const Vec3d& b) {
  const double subtracted = (a.z - p.z) * (b.y - p.y);
  const double area = ::fma(a.y - p.y, b.z - p.z, -subtracted);
  if (::fabs(area) >= 0x1p-16 * ::fabs(subtracted)) return area;

  // Too much has cancelled. Start again from the coordinates, since their differences are rounded.
  const Vec3d corners[] = {p, a, b, p};
  ExactSum sum;
  for (int i = 0; i < 3; ++i) {
    sum.add_product(corners[i].y, corners[i + 1].z);
    sum.add_product(-corners[i].z, corners[i + 1].y);
  }
  return sum.value();
}

/// The sign of `area`, which is shadow_area(p, a, b), once p is moved by (0, e, e^2) for a
/// vanishing e. The moved point lies on no line, so this is 0 only if a and b have the same shadow.
NEARFIELD_INLINE int side_of(double area, const Vec3d& a, const Vec3d& b) {
  return sign_of(area != 0 ? area : a.z != b.z ? a.z - b.z : b.y - a.y);
}

/// The same where plain arithmetic is sure of it. Elsewhere it is neither left nor right.
struct PlainSide {
  int left, right;  ///< 1 or 0

  NEARFIELD_INLINE PlainSide(const Vec3d& p, const Vec3d& a, const Vec3d& b) {
    const double subtracted = (a.z - p.z) * (b.y - p.y);
    const double area = (a.y - p.y) * (b.z - p.z) - subtracted;
    const double doubt = 0x1p-48 * ::fabs(subtracted);
    left = area > doubt ? 1 : 0;
    right = area < -doubt ? 1 : 0;
  }
  NEARFIELD_INLINE int sign() const { return left - right; }
};

/// True unless the corners lie exactly on one line.
NEARFIELD_INLINE bool has_area(Vec3d a, Vec3d b, Vec3d c) {
  // Most faces are settled by a test that needs no fused multiply-add, which some CPUs must call.
  const double first = (b.y - a.y) * (c.z - a.z);
  if (::fabs(first - (b.z - a.z) * (c.y - a.y)) > 0x1p-16 * ::fabs(first)) return true;
  for (int axis = 0; axis < 3; ++axis) {
    if (shadow_area(a, b, c) != 0) return true;
    a = {a.y, a.z, a.x};
    b = {b.y, b.z, b.x};
    c = {c.y, c.z, c.x};
  }
  return false;
}

}  // namespace nearfield::detail
