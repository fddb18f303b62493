// Computes a field window by window and passes it on, so that it never has to fit in memory.
#pragma once

#include <cstdint>
#include <nearfield/miniapp/distance/budget.hpp>
#include <nearfield/miniapp/distance/checker.hpp>
#include <nearfield/miniapp/distance/engine.hpp>
#include <nearfield/miniapp/distance/files.hpp>
#include <nearfield/miniapp/runner/run.hpp>

namespace nearfield::app {

/// Where the results go. Either may be null.
struct Sinks {
  FieldFiles* files;
  Checker* checker;
};

/// No window has more than `room` samples. A second thread writes each piece while this one
/// computes or downloads the next.
void stream_field(const Question& question, const Budget& budget, std::int64_t room, Engine& engine,
                  const Sinks& sinks, Run& run);

}  // namespace nearfield::app
