// For the one file of each problem that includes Kokkos: from plain types to execution spaces.
#pragma once

#include <nearfield/kernels/backends.hpp>
#include <nearfield/miniapp/backends/backend.hpp>
#include <nearfield/miniapp/runner/record.hpp>
#include <nearfield/variants/views.hpp>
#include <vector>

namespace nearfield::app {

/// Calls `visit(tag)`, where `typename decltype(tag)::type` is the backend's execution space.
template <class Visit>
void with_space(const Backend& backend, const Visit& visit) {
  detail::for_each_backend([&](auto tag) {
    if (backend.name() == tag.name) visit(tag);
  });
}

/// A View that borrows the elements of a buffer of that execution space.
template <class Exec, class T>
detail::Array<T, Exec> view(const Buffer<T>& buffer) {
  return detail::Array<T, Exec>(buffer.data(), buffer.size());
}

/// From a table whose rows have a name, a policy and an idea.
template <class Table>
std::vector<Variant> describe_variants(const Table& table) {
  std::vector<Variant> variants;
  for (const auto& row : table) variants.push_back({row.name, row.policy, row.idea});
  return variants;
}

}  // namespace nearfield::app
