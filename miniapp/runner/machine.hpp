// The machine, as `devices` and the records describe it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "miniapp/backends/backend.hpp"
#include "miniapp/runner/record.hpp"

namespace nearfield::app {

/// One device, for programs and for people. What is not known is left out of both.
struct DeviceDescription {
  Facts facts;
  std::vector<std::vector<std::string>> rows;

  void add(const char* key, const Fact& fact, const char* label, const std::string& text);
  void add_count(const char* key, std::int64_t count, const char* label, const char* unit = "");
};

std::vector<DeviceDescription> describe_devices(const Backend& backend);

/// The device that a started backend computes on, and how this process was placed.
const Facts& machine_facts(const Backend& backend);

}  // namespace nearfield::app
