#include "miniapp/runner/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "miniapp/backends/backend.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/runner/series.hpp"

namespace nearfield::app {
namespace {

struct FactText {
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::int64_t value) const { return count_text(value); }
  std::string operator()(double value) const { return number_text(value, 9); }
  std::string operator()(const std::string& value) const { return printable(value); }
  template <class T>
  std::string operator()(const std::vector<T>& values) const {
    return fmt::format("({:.9g})",
                       fmt::join(std::vector<double>(values.begin(), values.end()), ", "));
  }
};

std::string facts_text(const Facts& facts) {
  std::vector<std::string> parts;
  for (const auto& [name, fact] : facts) parts.push_back(name + " " + std::visit(FactText{}, fact));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string line(const std::string& label, const std::string& text) {
  return text.empty() ? "" : fmt::format("  {:13} {}\n", label, text);
}

std::string time_text(const Record& record) {
  std::vector<std::string> parts;
  record.seconds.for_each([&](Phase, const char* name, double seconds) {
    parts.push_back(fmt::format("{} {}", name, seconds_text(seconds)));
  });
  if (record.repeats.empty()) return fmt::to_string(fmt::join(parts, ", "));
  return fmt::format("{} (medians of {})", fmt::join(parts, ", "), record.repeats.size());
}

void add_counted_rates(const Record& record, std::vector<std::string>& parts) {
  const auto add = [&](const std::optional<double>& amount, const char* unit) {
    if (amount.value_or(0) == 0) return;
    parts.push_back(number_text(*amount / measured_seconds(record.seconds) / 1e9, 4) + unit);
  };
  add(record.findings.flops, " GFLOP/s");
  add(record.findings.bytes, " GB/s");
}

std::string rate_text(const Record& record) {
  const Findings& findings = record.findings;
  const double seconds = record.seconds.compute();
  std::vector<std::string> rates{
      fmt::format("{} {}/s", number_text(findings.work / seconds), findings.work_unit)};
  add_counted_rates(record, rates);
  return fmt::format("{} in {} of computing", fmt::join(rates, ", "), seconds_text(seconds));
}

std::string series_text(const Record& record) {
  const auto [least, most] = std::minmax_element(record.repeats.begin(), record.repeats.end());
  std::vector<std::string> parts{fmt::format("{} runs of {} to {}", record.repeats.size(),
                                             seconds_text(*least), seconds_text(*most))};
  add_counted_rates(record, parts);
  if (const double fraction = record.findings.fraction; fraction < 1) {
    parts.push_back(fmt::format("extrapolated from {}%", number_text(100 * fraction, 2)));
  }
  if (record.busy_cores) parts.emplace_back("on busy cores");
  return fmt::format("{:10} {}", seconds_text(measured_seconds(record.seconds)),
                     fmt::join(parts, ", "));
}

std::string speedup_text(const Record& record) {
  const std::optional<Reference>& reference = record.findings.reference;
  if (!reference) return {};
  if (record.variant.name == reference->variant && record.findings.ranks.value_or(1) == 1 &&
      record.backend->name() == reference_backend().name()) {
    return "none: this run is the baseline";
  }
  const double speedup = reference->seconds / record.seconds.compute();
  return fmt::format("{} times {} on {} ({}{}",
                     speedup < 100 ? number_text(speedup) : count_text(std::llround(speedup)),
                     reference->variant, reference_backend().name(),
                     seconds_text(reference->seconds),
                     reference->extrapolated ? ", extrapolated)" : ")");
}

std::string verification_text(const Findings& findings) {
  const Verification& verification = findings.verification;
  if (const auto& fault = verification.fault()) return "FAILED: " + *fault;
  if (verification.compared() == 0) return verification.status();
  const auto& samples = findings.verifiable_samples;
  return fmt::format("{}: {}{} compared, largest error {}", verification.status(),
                     count_text(verification.compared()),
                     samples ? " of " + counted(*samples, "sample") : "",
                     number_text(verification.max_error(), 2));
}

}  // namespace

std::string case_summary(const Record& record) {
  const Findings& findings = record.findings;
  return record.problem + "\n" + line("settings", facts_text(findings.settings)) +
         line("size", facts_text(findings.size));
}

std::string run_summary(const Record& record) {
  const Backend& backend = *record.backend;
  const Verification& verification = record.findings.verification;
  std::string text =
      fmt::format("{} on {} ({}", record.variant.name, backend.name(), backend.device());
  if (backend.is_host()) {
    text += fmt::format(", {}, {}", backend.vectors(), counted(backend.threads(), "thread"));
  }
  if (const auto& ranks = record.findings.ranks) text += ", " + counted(*ranks, "rank");
  text += ")\n";
  if (const detail::TeamShape& team = record.findings.team; team.threads > 0) {
    text += line("team", fmt::format("size {}, vector length {}", team.threads, team.lanes));
  }
  text += line("time", time_text(record));
  if (!verification.failed()) {
    text += line("rate", rate_text(record)) + line("speedup", speedup_text(record));
  }
  return text + line("verification", verification_text(record.findings)) +
         line("result", facts_text(record.findings.result));
}

std::string bench_line(const Record& record) {
  const std::optional<std::string>& fault =
      record.error ? record.error : record.findings.verification.fault();
  return bench_line(record, fault ? "FAILED: " + printable(*fault) : series_text(record));
}

std::string bench_line(const Record& record, const std::string& outcome) {
  return fmt::format("  {:7} {:20} {}\n", record.backend->name(), record.variant.name, outcome);
}

}  // namespace nearfield::app
