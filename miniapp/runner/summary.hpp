// Records for people.
#pragma once

#include <string>

#include "miniapp/runner/record.hpp"

namespace nearfield::app {

/// Lines on the case: what was computed.
std::string case_summary(const Record& record);

/// Lines on one variant's run. A result that failed verification gets no rate and no speedup.
std::string run_summary(const Record& record);

/// The same in one line, for a record with repeats or an error.
std::string bench_line(const Record& record);
std::string bench_line(const Record& record, const std::string& outcome);

}  // namespace nearfield::app
