// Regions for Kokkos Tools, by which a profiler tells the phases of a run apart.
#pragma once

namespace nearfield::app {

/// Marks its lifetime as the region `nearfield::NAME`. Regions do not nest, so the kernel of a
/// reference counts as verification alone. Only the thread that started the backends marks any.
class Region {
 public:
  explicit Region(const char* name);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

 private:
  bool is_marked_;
};

}  // namespace nearfield::app
