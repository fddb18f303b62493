#include <algorithm>
#include <array>
#include <cstdint>
#include <future>
#include <nearfield/miniapp/distance/stream.hpp>
#include <nearfield/miniapp/distance/windows.hpp>
#include <nearfield/miniapp/runner/background.hpp>

namespace nearfield::app {
namespace {

class Stream {
 public:
  Stream(const Question& question, const Budget& budget, std::int64_t room, Engine& engine,
         const Sinks& sinks, Run& run)
      : question_(question), budget_(budget), engine_(engine), sinks_(sinks), run_(run) {
    if (question.on_grid()) {
      shape_ = window_shape(question.grid.shape, engine.batch(), room, window_alignment());
      capacity_ = detail::Window{{}, shape_}.size();
    } else {
      capacity_ = std::min({engine.batch(), room, question.samples()});
    }
  }

  void run() {
    run_.progress(0);
    for (std::int64_t first = 0; first < question_.samples();) {
      const Results window = question_.on_grid() ? fill(first) : query(first);
      const std::int64_t piece = run_.backend.is_host() ? capacity_ : budget_.staged_samples();
      for (std::int64_t done = 0; done < window.size();) {
        const std::int64_t size = std::min(piece, window.size() - done);
        pass_on(first, download(window.part(done, size)));
        done += size;
        first += size;
        run_.progress(static_cast<double>(first) / static_cast<double>(question_.samples()));
      }
    }
    if (sinks_.files == nullptr) return;
    writing_.get();
    run_.time_on_host(Phase::write, [&] { sinks_.files->finish(); });
  }

 private:
  Results fill(std::int64_t first) {
    const detail::Window window = window_at(question_.grid.shape, shape_, first);
    Results results = blank_window(window.size());
    run_.time(Phase::kernel, [&] { engine_.fill(question_.grid, window, results); });
    return results;
  }

  Results query(std::int64_t first) {
    const std::int64_t size = std::min(capacity_, question_.samples() - first);
    const auto points =
        run_.upload("nearfield::distance::points", borrow(question_.points).part(first, size));
    Results results = blank_window(size);
    run_.time(Phase::kernel, [&] { engine_.query(points, results); });
    return results;
  }

  Results blank_window(std::int64_t size) {
    const DistanceOptions& options = question_.options;
    Results& arrays = windows_[turn_ % budget_.window_copies()];
    return {blank(arrays.distance, true, "distances", size),
            blank(arrays.closest, options.needs_closest(), "closest", size),
            blank(arrays.closest_point, options.closest_point.has_value(), "closest_points", size),
            blank(arrays.gradient, options.gradient.has_value(), "gradients", size)};
  }

  /// The start of `array`, full of poison. The array is made when it is first wanted.
  template <class T>
  Buffer<T> blank(Buffer<T>& array, bool wanted, const std::string& name, std::int64_t size) {
    if (!wanted) return {};
    if (array.empty()) array = allocate<T>(run_.backend, "nearfield::distance::" + name, capacity_);
    Buffer<T> part = array.part(0, size);
    run_.backend.poison(part.data(), part.bytes());
    return part;
  }

  Results download(const Results& from) {
    Results& staging = staging_[turn_ % 2];
    return {run_.download(from.distance, staging.distance),
            run_.download(from.closest, staging.closest),
            run_.download(from.closest_point, staging.closest_point),
            run_.download(from.gradient, staging.gradient)};
  }

  /// At most one piece is being written, so the arrays of the next turn are free on return.
  void pass_on(std::int64_t first, const Results& piece) {
    if (sinks_.files != nullptr) {
      if (writing_.valid()) writing_.get();
      writing_ = in_background(
          [this, piece] { run_.time_on_host(Phase::write, [&] { sinks_.files->append(piece); }); });
    }
    if (sinks_.checker != nullptr) {
      run_.time_on_host(Phase::verify,
                        [&] { sinks_.checker->check(first, piece, run_.findings.verification); });
    }
    ++turn_;
  }

  const Question& question_;
  const Budget& budget_;
  Engine& engine_;
  Sinks sinks_;
  Run& run_;
  detail::Vec3i shape_{};
  std::int64_t capacity_ = 0;
  std::size_t turn_ = 0;
  std::array<Results, 2> windows_;
  std::array<Results, 2> staging_;
  std::future<void> writing_;  // Last, so that an exception waits for it before the arrays go.
};

}  // namespace

void stream_field(const Question& question, const Budget& budget, std::int64_t room, Engine& engine,
                  const Sinks& sinks, Run& run) {
  Stream(question, budget, room, engine, sinks, run).run();
}

}  // namespace nearfield::app
