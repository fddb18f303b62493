// Regions for Kokkos Tools, by which a profiler tells the phases of a run apart.
#pragma once

namespace nearfield::app {

/// Marks its lifetime as the region `nearfield::NAME`. Regions do not nest, so the kernel of a
/// reference counts as verification alone. Only the thread that started the backends marks any.
class ToolsRegion {
 public:
  explicit ToolsRegion(const char* name);
  ~ToolsRegion();
  ToolsRegion(const ToolsRegion&) = delete;
  ToolsRegion& operator=(const ToolsRegion&) = delete;

 private:
  bool is_marked_;
};

}  // namespace nearfield::app
