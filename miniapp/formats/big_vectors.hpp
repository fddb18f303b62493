// Filling vectors of many megabytes, where page faults cost more than the copying.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace nearfield::app {

/// Asks for memory that is still untouched to come in huge pages, where the system offers them.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  const std::size_t lead = huge_page - reinterpret_cast<std::uintptr_t>(data) % huge_page;
  if (bytes >= lead + huge_page) {
    madvise(static_cast<char*>(data) + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

/// An empty vector with room for `count`.
template <class T>
std::vector<T> room_for(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(T));
  return values;
}

template <class T>
std::vector<T> zeros(std::size_t count) {
  std::vector<T> values = room_for<T>(count);
  values.resize(count);
  return values;
}

/// Joins one `member` of each of `pieces`, freeing them as it goes.
template <class Piece, class T>
std::vector<T> concatenate(std::vector<Piece>& pieces, std::vector<T> Piece::*member) {
  std::size_t count = 0;
  for (const Piece& piece : pieces) count += (piece.*member).size();
  std::vector<T> all = room_for<T>(count);
  for (Piece& piece : pieces) {
    const std::vector<T> part = std::move(piece.*member);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

}  // namespace nearfield::app
