#include "miniapp/runner/record.hpp"

#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "miniapp/backends/backend.hpp"
#include "miniapp/backends/host.hpp"
#include "miniapp/runner/build_info.hpp"
#include "miniapp/runner/machine.hpp"

namespace nearfield::app {
namespace {

using Json = nlohmann::ordered_json;

Json object(const Facts& facts) {
  Json json = Json::object();
  for (const auto& [name, fact] : facts) {
    json[name] = std::visit([](const auto& value) { return Json(value); }, fact);
  }
  return json;
}

Json object(const Verification& verification) {
  Json json = {{"status", verification.status()}};
  if (verification.compared() > 0) {
    json["compared"] = verification.compared();
    // JSON has no infinity.
    if (std::isfinite(verification.max_error())) json["max_error"] = verification.max_error();
  }
  if (const auto& fault = verification.fault()) json["fault"] = *fault;
  return json;
}

void add_measurements(const Record& record, Json& json) {
  const Findings& findings = record.findings;
  json["size"] = object(findings.size);
  json["settings"] = object(findings.settings);
  if (const detail::TeamShape& team = findings.team; team.threads > 0) {
    json["team"] = {{"size", team.threads}, {"vector_length", team.lanes}};
  }
  if (findings.flops) json["flops"] = *findings.flops;
  if (findings.bytes) json["bytes"] = *findings.bytes;
  if (!findings.counts.empty()) json["counts"] = object(findings.counts);
  if (const Footprint& bytes = findings.footprint; bytes.input + bytes.output > 0) {
    json["footprint"] = {{"input", bytes.input}, {"output", bytes.output}};
  }
  if (findings.fraction < 1) json["extrapolated"] = {{"fraction", findings.fraction}};
  if (findings.ranks) json["ranks"] = *findings.ranks;
  record.seconds.for_each(
      [&](Phase, const char* name, double seconds) { json["seconds"][name] = seconds; });
  if (!record.repeats.empty()) json["repeats"] = record.repeats;
  if (findings.reference) {
    json["reference"] = {{"variant", findings.reference->variant},
                         {"backend", reference_backend().name()},
                         {"seconds", findings.reference->seconds},
                         {"extrapolated", findings.reference->extrapolated}};
  }
  json["verification"] = object(findings.verification);
  json["result"] = object(findings.result);
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
  return text.data();
}

Json provenance(const Backend& backend) {
  Json json = {{"version", build_info.version},
               {"commit", build_info.commit},
               {"dirty", build_info.dirty},
               {"compiler", build_info.compiler},
               {"flags", build_info.flags},
               {"kokkos", build_info.kokkos_version},
               {"host", host_name()},
               {"cpu", cpu_name()},
               {"device", backend.device()},
               {"threads", backend.threads()},
               {"date", utc_now()}};
  if (backend.is_host()) json["vectors"] = backend.vectors();
  return json;
}

/// A file's name need not be UTF-8, but JSON must be.
std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

double Seconds::compute() const {
  double sum = 0;
  for (const Phase phase : {Phase::prepare, Phase::build, Phase::kernel}) {
    sum += (*this)[phase].value_or(0);
  }
  return sum;
}

std::string to_json(const Record& record) {
  Json json = {{"schema", 1},
               {"problem", record.problem},
               {"variant", record.variant.name},
               {"policy", record.variant.policy},
               {"backend", record.backend->name()}};
  if (record.error) {
    json["error"] = *record.error;
    json["verification"] = {{"status", "failed"}};
  } else {
    add_measurements(record, json);
  }
  if (!record.bench.empty()) json["bench"] = object(record.bench);
  if (record.busy_cores) json["busy_cores"] = *record.busy_cores;
  json["machine"] = object(machine_facts(*record.backend));
  json["provenance"] = provenance(*record.backend);
  return json_line(json);
}

std::string to_json(const Facts& facts) { return json_line(object(facts)); }

}  // namespace nearfield::app
