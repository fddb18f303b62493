#include "miniapp/backends/background.hpp"

#include <sched.h>

namespace nearfield::app {

#if defined(__linux__)

namespace {

cpu_set_t given_set;

void note_given_cores(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  sched_getaffinity(0, sizeof given_set, &given_set);
}

// GCC's OpenMP binds the main thread as its library loads, which is before main() and before our
// constructors. Only the functions listed in this section run earlier.
[[gnu::used, gnu::section(".preinit_array")]] auto* const before_openmp = note_given_cores;

}  // namespace

std::vector<int> given_cores() {
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &given_set)) cores.push_back(core);
  }
  return cores;
}

// If the cores are unknown the set is empty, and this fails without harm.
void unbind_thread() { sched_setaffinity(0, sizeof given_set, &given_set); }

#else

std::vector<int> given_cores() { return {}; }
void unbind_thread() {}

#endif

}  // namespace nearfield::app
