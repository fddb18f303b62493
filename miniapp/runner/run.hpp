// What the runner lends a job for one computation of its result.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "miniapp/backends/backend.hpp"
#include "miniapp/backends/buffer.hpp"
#include "miniapp/backends/region.hpp"
#include "miniapp/backends/staged_upload.hpp"
#include "miniapp/runner/record.hpp"
#include "miniapp/stopwatch.hpp"

namespace nearfield::app {

/// In the order of --verify's choices.
enum class Verify { sample, full, off };

/// The seconds that `work` keeps `backend` busy: with a fence on both sides, since kernels are
/// launched without waiting.
template <class Work>
double fenced_seconds(const Backend& backend, const Work& work) {
  backend.fence();
  const Stopwatch clock;
  work();
  backend.fence();
  return clock.seconds();
}

struct Run {
  const Backend& backend;
  std::size_t variant;  ///< a row of Problem::variants
  /// Unless this is `off`, the job must compare something in `findings.verification`.
  Verify verify;
  /// True in one run only, the last: the job then writes the files that it opened.
  bool writes;
  /// A long job calls this with the fraction that it has done.
  std::function<void(double)> progress;
  /// Asks a job whose work is not known in advance to count it. This run's times go unused.
  bool counts = false;
  /// Seconds of Phase::kernel. A job that would need more may do an evenly spread part of its work,
  /// and set `findings.fraction`. It still verifies that part. Never given together with `writes`.
  std::optional<double> allowance{};
  /// With an allowance: a piece of fewer seconds would be timed by its launch more than by its
  /// work.
  double shortest_piece = 0;
  detail::TeamShape team{};  ///< as the user wishes it

  Findings findings{};
  Seconds seconds{};

  template <class Work>
  void time(Phase phase, const Work& work) {
    backend.fence();
    const ToolsRegion region(name_of(phase));
    seconds.add(phase, fenced_seconds(backend, work));
  }
  /// For work that launches no kernel. Unlike the rest, another thread may call this.
  template <class Work>
  void time_on_host(Phase phase, const Work& work) {
    const ToolsRegion region(name_of(phase));
    const Stopwatch clock;
    work();
    seconds.add(phase, clock.seconds());
  }

  /// Room for a result, full of poison. Throws BadInput if it cannot fit.
  template <class T>
  Buffer<T> output(const std::string& label, std::int64_t size) const {
    const Buffer<T> buffer = allocate<T>(backend, label, size);
    backend.poison(buffer.data(), buffer.bytes());
    return buffer;
  }

  /// The same elements in the backend's memory, timed. A host backend needs no copy.
  template <class T>
  Buffer<const T> upload(const std::string& label, const Buffer<const T>& from) {
    findings.footprint.input += from.bytes();
    if (backend.is_host() || from.empty()) return from;
    const Buffer<T> to = allocate<T>(backend, label, from.size());
    time(Phase::upload, [&] { upload_staged(backend, to.data(), from.data(), from.bytes()); });
    return to;
  }

  /// The same elements in the host's memory, likewise. A copy goes to `staging`, which is made if
  /// it is too small, so a loop that passes the same one pins memory only once.
  template <class T>
  Buffer<T> download(const Buffer<T>& from, Buffer<T>& staging) {
    findings.footprint.output += from.bytes();
    if (backend.is_host() || from.empty()) return from;
    if (staging.size() < from.size()) staging = allocate_pinned<T>(backend, from.size());
    time(Phase::download, [&] { backend.download(staging.data(), from.data(), from.bytes()); });
    return staging.part(0, from.size());
  }
};

}  // namespace nearfield::app
