// A Kokkos tool that prints each kernel with the region that it ran in. Kokkos finds these
// functions by their names.
#include <cstdint>
#include <cstdio>
#include <string>

namespace {

std::string regions;  // those that are open, from the outermost in

void print_kernel(const char* label) { std::fprintf(stderr, "[%s ] %s\n", regions.c_str(), label); }

}  // namespace

extern "C" {

void kokkosp_push_profile_region(const char* name) { regions += std::string(" ") + name; }
void kokkosp_pop_profile_region() { regions.erase(regions.rfind(' ')); }

void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t*) {
  print_kernel(label);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t, std::uint64_t*) {
  print_kernel(label);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t, std::uint64_t*) {
  print_kernel(label);
}
}
