// Finding sheets: the pieces of surface that hang together across edges with two faces.
#pragma once

#include <Kokkos_Core.hpp>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

/// A number, and whether a face must be turned over to agree with what it names. One word holds
/// both, so that they change together.
struct FaceLink {
  int word;

  NEARFIELD_INLINE static FaceLink to(int target, bool turned) {
    return {2 * target + (turned ? 1 : 0)};
  }
  NEARFIELD_INLINE int target() const { return word >> 1; }
  NEARFIELD_INLINE bool turned() const { return (word & 1) != 0; }
  /// This link, continued by one that starts at its target.
  NEARFIELD_INLINE FaceLink then(const FaceLink& onward) const {
    return {onward.word ^ (word & 1)};
  }
};

/// A union-find forest of faces that all threads grow at once. Links lead to lower numbers, so each
/// sheet's root is its first face, whatever the order of the unions.
struct SheetForest {
  int* words;

  /// Makes it a sheet of its own.
  NEARFIELD_INLINE void plant(int face) const { words[face] = FaceLink::to(face, false).word; }

  /// It may be out of date, but then it still leads towards the root. Every thread looks at the
  /// roots, which a GPU can serve only from its first-level caches.
  NEARFIELD_INLINE FaceLink parent(int face) const { return {load_cached(words + face)}; }

  NEARFIELD_INLINE FaceLink root(int face) const {
    FaceLink path = FaceLink::to(face, false);
    while (true) {
      const FaceLink up = parent(path.target());
      if (up.target() == path.target()) return path;
      // Halve the path. If threads race here, each writes a true link.
      const FaceLink shortcut = up.then(parent(up.target()));
      if (shortcut.word != up.word) {
        *static_cast<volatile int*>(words + path.target()) = shortcut.word;
      }
      path = path.then(shortcut);
    }
  }

  /// False if the two faces are joined already, the other way round: then the sheet has one side.
  KOKKOS_INLINE_FUNCTION bool unite(int face, int other, bool turned) const {
    FaceLink a = FaceLink::to(face, turned);
    FaceLink b = FaceLink::to(other, false);
    while (true) {
      a = a.then(root(a.target()));
      b = b.then(root(b.target()));
      if (a.target() == b.target()) return a.turned() == b.turned();
      const FaceLink high = a.target() > b.target() ? a : b;
      const FaceLink low = a.target() > b.target() ? b : a;
      const int unlinked = FaceLink::to(high.target(), false).word;
      const int linked = FaceLink::to(low.target(), a.turned() != b.turned()).word;
      const int found = Kokkos::atomic_compare_exchange(words + high.target(), unlinked, linked);
      if (found == unlinked) return true;
      a = high.then({found});  // another thread has linked it meanwhile
      b = low;
    }
  }
};

}  // namespace nearfield::detail
