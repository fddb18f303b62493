// Times the library's phases for a run.
#pragma once

#include <nearfield/detail/distance_field.hpp>

#include "miniapp/runner/run.hpp"

namespace nearfield::app {

/// With a fence on both sides, since kernels are launched without waiting.
class PhaseTimer final : public detail::PhaseObserver {
 public:
  PhaseTimer(const Backend& backend, Seconds& seconds) : backend_(backend), seconds_(seconds) {}

  void begin(detail::FieldPhase phase) override {
    backend_.fence();
    region_.emplace(name_of(in_records(phase)));
    clock_ = {};
  }

  void end(detail::FieldPhase phase) override {
    backend_.fence();
    seconds_.add(in_records(phase), clock_.seconds());
    region_.reset();
  }

 private:
  static Phase in_records(detail::FieldPhase phase) {
    constexpr Phase phases[] = {Phase::prepare, Phase::build, Phase::kernel};
    return phases[static_cast<int>(phase)];
  }

  const Backend& backend_;
  Seconds& seconds_;
  Stopwatch clock_;
  std::optional<ToolsRegion> region_;
};

}  // namespace nearfield::app
