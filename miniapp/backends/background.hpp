// Work on the host, such as reading and writing, that goes on beside Kokkos's.
#pragma once

#include <future>
#include <vector>

namespace nearfield::app {

/// The numbers of the cores that the process was given. Empty where the system is silent.
std::vector<int> given_cores();

/// Lets the calling thread, and those it starts, use every core that the process was given. With
/// OMP_PROC_BIND set, OpenMP ties the main thread to one core, and new threads inherit that.
void unbind_thread();

/// Starts `work` on a thread of its own. It must not call Kokkos.
template <class Work>
auto in_background(const Work& work) {
  return std::async(std::launch::async, [work] {
    unbind_thread();
    return work();
  });
}

}  // namespace nearfield::app
