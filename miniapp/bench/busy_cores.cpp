#include "miniapp/bench/busy_cores.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#include "miniapp/backends/background.hpp"

namespace nearfield::app {

namespace {

/// In seconds. Linux counts hundredths, so no shorter stretch can be judged.
constexpr double least_stretch = 0.1;
constexpr double ample_stretch = 0.5;

double tick_seconds() { return 1 / static_cast<double>(sysconf(_SC_CLK_TCK)); }

}  // namespace

double busy_seconds(std::istream& table, const std::vector<int>& cores) {
  double ticks = 0;
  std::string line;
  std::getline(table, line);  // The sums over all cores come first.
  while (std::getline(table, line) && line.rfind("cpu", 0) == 0) {
    int core = -1;
    double user = 0, nice = 0, system = 0, idle = 0, waiting = 0, irq = 0, soft_irq = 0, stolen = 0;
    std::istringstream(line.substr(3)) >> core >> user >> nice >> system >> idle >> waiting >>
        irq >> soft_irq >> stolen;
    if (std::binary_search(cores.begin(), cores.end(), core))
      ticks += user + nice + system + stolen;
  }
  return ticks * tick_seconds();
}

std::optional<double> busy_between(const CoreTimes& first, const CoreTimes& last, int cores) {
  const double wall = last.wall - first.wall;
  const double others = (last.busy - first.busy) - (last.own - first.own);
  // A loop waits for its slowest thread, so one rival matters however many cores there are.
  const double harmless = 0.25 * std::min(1 + (cores - 1) / 8.0, 3.0) * wall;
  if (others <= harmless + 2 * tick_seconds() * std::sqrt(cores)) return std::nullopt;
  return std::round(100 * std::min<double>(others / wall, cores)) / 100;
}

CoreWatch::CoreWatch() : cores_(given_cores()), readings_{read()} {}

void CoreWatch::begin() { readings_.push_back(read()); }

std::optional<double> CoreWatch::end() {
  const double missing = readings_.front().wall + least_stretch - clock_.seconds();
  std::this_thread::sleep_for(std::chrono::duration<double>(missing));
  const CoreTimes now = read();
  while (readings_.size() > 1 && now.wall - readings_[1].wall >= ample_stretch)
    readings_.pop_front();
  return busy_between(readings_.front(), now, static_cast<int>(cores_.size()));
}

CoreTimes CoreWatch::read() const {
  std::ifstream table("/proc/stat");
  return {clock_.seconds(), busy_seconds(table, cores_),
          static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

}  // namespace nearfield::app
