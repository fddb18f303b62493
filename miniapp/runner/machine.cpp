#include "miniapp/runner/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "miniapp/backends/background.hpp"
#include "miniapp/backends/device_query.hpp"
#include "miniapp/backends/host.hpp"
#include "miniapp/console/text.hpp"

namespace nearfield::app {

namespace {

using detail::Device;

/// The highest clock if Linux tells it, as it does outside virtual machines, else the present one.
double cpu_hertz() {
  double number = 0;
  if (std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> number) {
    return 1e3 * number;
  }
  std::ifstream info("/proc/cpuinfo");
  for (std::string word; info >> word;) {
    if (word == "MHz" && info >> word >> number) return 1e6 * number;
  }
  return 0;
}

/// From the C library where the system is silent, as it is in some containers.
std::array<std::int64_t, 3> cpu_cache_bytes() {
  std::array<std::int64_t, 3> bytes{};
#if defined(_SC_LEVEL1_DCACHE_SIZE)
  bytes = {sysconf(_SC_LEVEL1_DCACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE),
           sysconf(_SC_LEVEL3_CACHE_SIZE)};
#endif
  for (int index = 0;; ++index) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
    std::size_t level = 0;
    if (!(std::ifstream(folder + "level") >> level)) return bytes;
    std::string type;
    std::int64_t kibibytes = 0;
    std::ifstream(folder + "type") >> type;
    std::ifstream(folder + "size") >> kibibytes;
    if (type != "Instruction" && level - 1 < bytes.size()) bytes[level - 1] = 1024 * kibibytes;
  }
}

void describe_cpu(const Backend& backend, Device& device) {
  utsname system{};
  uname(&system);
  const std::string vectors = backend.vectors();
  device.name = cpu_name();
  device.architecture = fmt::format("{}, {}", system.machine, vectors);
  device.multiprocessors = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  device.clock_hertz = cpu_hertz();
  device.memory_bytes = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  device.vector_width = vectors == "avx512" ? 16 : vectors == "avx2" ? 8 : 4;
  device.cache_bytes = cpu_cache_bytes();
  device.driver = fmt::format("{} {}", system.sysname, system.release);
}

/// The runtime tells only the version of the interface that the driver offers.
void add_gpu_module(Device& device) {
  for (const std::string module : {"nvidia", "amdgpu"}) {
    std::string version;
    if (!(std::ifstream("/sys/module/" + module + "/version") >> version)) continue;
    device.driver += fmt::format(", {} {}", module, version);
  }
}

DeviceDescription describe_device(const Backend& backend, std::int64_t number,
                                  const Device& device) {
  const bool cpu = backend.is_host();
  DeviceDescription all{{{"device", number}}, {}};
  all.add("name", device.name, "name", printable(device.name));
  all.add("architecture", device.architecture, cpu ? "architecture" : "capability or architecture",
          device.architecture);
  all.add_count("multiprocessors", device.multiprocessors, cpu ? "cores" : "multiprocessors");
  if (device.clock_hertz > 0) {
    all.add("clock_hertz", device.clock_hertz, "clock",
            number_text(device.clock_hertz / 1e9) + " GHz");
  }
  all.add("memory_bytes", device.memory_bytes, "global memory",
          number_text(static_cast<double>(device.memory_bytes) / 0x1p30) + " GiB");
  all.add_count("scratch_bytes", device.scratch_bytes, "scratch (shared, local) memory of a team",
                " bytes");
  all.add_count("max_team_size", device.team_size, "largest team (block, work-group)");
  if (device.team_size > 0) {
    const auto [x, y, z] = device.team_shape;
    all.add_count("team_dimensions", cpu ? 1 : 3, "dimensions of a team");
    all.add(
        "max_team_shape", cpu ? std::vector<std::int64_t>{x} : std::vector<std::int64_t>{x, y, z},
        "largest size in each", cpu ? fmt::format("{}", x) : fmt::format("{} x {} x {}", x, y, z));
  }
  all.add_count("max_league_size", device.league_size, "largest league (grid, NDRange)", " teams");
  all.add_count("vector_width", device.vector_width, "vector (warp, wavefront) width");
  all.add_count("l1_bytes", device.cache_bytes[0], "level 1 cache", " bytes");
  all.add_count("l2_bytes", device.cache_bytes[1], "level 2 cache", " bytes");
  all.add_count("l3_bytes", device.cache_bytes[2], "level 3 cache", " bytes");
  all.add_count("resident_threads", device.resident_threads, "threads on a multiprocessor");
  all.add_count("multiprocessor_scratch_bytes", device.multiprocessor_scratch_bytes,
                "scratch of a multiprocessor", " bytes");
  all.add_count("multiprocessor_registers", device.multiprocessor_registers,
                "registers of a multiprocessor");
  if (!device.driver.empty()) all.add("driver", device.driver, "driver", printable(device.driver));
  return all;
}

/// As taskset writes them: 0-3,8.
std::string core_list(const std::vector<int>& cores) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
    ranges.push_back(first == last ? fmt::format("{}", cores[first])
                                   : fmt::format("{}-{}", cores[first], cores[last]));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

void add_placement(Facts& facts) {
  if (const std::vector<int> cores = given_cores(); !cores.empty()) {
    facts.emplace_back("cores", borrow(cores).size());
    facts.emplace_back("affinity", core_list(cores));
  }
  std::vector<std::string> binding;
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"}) {
    if (const char* value = std::getenv(name)) binding.push_back(fmt::format("{}={}", name, value));
  }
  facts.emplace_back("binding", binding.empty() ? "none" : fmt::to_string(fmt::join(binding, " ")));
  for (const char* name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}) {
    if (const char* job = std::getenv(name)) {
      facts.emplace_back("job", std::string(job));
      return;
    }
  }
}

}  // namespace

void DeviceDescription::add(const char* key, const Fact& fact, const char* label,
                            const std::string& text) {
  facts.emplace_back(key, fact);
  rows.push_back({std::string("  ") + label, text});
}

void DeviceDescription::add_count(const char* key, std::int64_t count, const char* label,
                                  const char* unit) {
  if (count > 0) add(key, count, label, count_text(count) + unit);
}

std::vector<DeviceDescription> describe_devices(const Backend& backend) {
  std::vector<DeviceDescription> all;
  for (Device& device : query_devices(backend)) {
    backend.is_host() ? describe_cpu(backend, device) : add_gpu_module(device);
    all.push_back(describe_device(backend, borrow(all).size(), device));
  }
  return all;
}

const Facts& machine_facts(const Backend& backend) {
  static std::map<const Backend*, Facts> known;  // A GPU's driver takes milliseconds to answer.
  Facts& facts = known[&backend];
  if (facts.empty()) {
    facts = describe_devices(backend).at(device_in_use(backend)).facts;
    add_placement(facts);
  }
  return facts;
}

}  // namespace nearfield::app
