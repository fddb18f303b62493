/* A Kokkos Tools library that nsight.py builds. It lets Nsight Compute see the `kernel` phase alone,
   and so neither the tree's build nor the program's checks. */
#include <dlfcn.h>
#include <string.h>

static int profiling = 0;

/* Found at run time, so that this builds without CUDA's headers. */
static void call_driver(const char* name) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*function)(void) = driver ? (int (*)(void))dlsym(driver, name) : NULL;
  if (function) function();
}

/* The program's regions are never nested. */
void kokkosp_push_profile_region(const char* region) {
  profiling = strcmp(region, "nearfield::kernel") == 0;
  if (profiling) call_driver("cuProfilerStart");
}

void kokkosp_pop_profile_region(void) {
  if (profiling) call_driver("cuProfilerStop");
  profiling = 0;
}
