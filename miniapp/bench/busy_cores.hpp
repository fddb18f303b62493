// Whether other processes use the cores that this one was given.
#pragma once

#include <deque>
#include <istream>
#include <optional>
#include <vector>

#include "miniapp/stopwatch.hpp"

namespace nearfield::app {

/// How long these cores, in rising order, have been busy, from the text of /proc/stat.
double busy_seconds(std::istream& table, const std::vector<int>& cores);

/// Running totals, in seconds.
struct CoreTimes {
  double wall = 0;
  double busy = 0;  ///< of the given cores, whoever used them
  double own = 0;   ///< of this process
};

/// How many of `cores` others kept busy between two readings, unless that is too little to matter
/// or to be told from the ticks that the system counts in.
std::optional<double> busy_between(const CoreTimes& first, const CoreTimes& last, int cores);

class CoreWatch {
 public:
  CoreWatch();

  /// Marks the start of a measurement.
  void begin();
  /// busy_between() for that measurement, and for the moments before it if it was brief.
  std::optional<double> end();

 private:
  CoreTimes read() const;

  std::vector<int> cores_;
  Stopwatch clock_;
  std::deque<CoreTimes> readings_;
};

}  // namespace nearfield::app
