// Drawing a picture: all of it, or as many of its bands as a run's allowance has time for.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "miniapp/problems/raytrace/launch.hpp"
#include "miniapp/runner/run.hpp"

namespace nearfield::app {

class DrawnBands {
 public:
  DrawnBands(const raytrace::Scene& scene, raytrace::Pixel* pixels, Run& run)
      : band_pixels_(raytrace::band_rows * scene.width),
        drawn_(detail::divide_up(scene.height, raytrace::band_rows)) {
    const int bands = static_cast<int>(drawn_.size());
    const auto shot = [&](int first_band, int count) {
      const int top = first_band * raytrace::band_rows;
      return raytrace::Shot{scene, pixels, top,
                            std::min(top + count * raytrace::band_rows, scene.height)};
    };
    const auto seconds_of = [&](int count) {
      Run trial = run;
      trial.seconds = {};
      render_picture(trial, shot(bands / 2, count));
      return trial.seconds.compute();
    };
    constexpr int fewest = 8;  // pieces, to meet both the sky and what stands before it
    // A few bands cannot fill a GPU, so their time would say nothing of the whole.
    int piece = run.allowance && run.backend.is_host() ? 1 : bands;
    while (fewest * piece < bands && seconds_of(piece) < run.shortest_piece) piece *= 2;
    if (fewest * piece >= bands) piece = bands;

    const int pieces = detail::divide_up(bands, piece);
    const int step = spreading_step(pieces);
    int rows = 0;
    for (int i = 0; i < pieces && (i < fewest || run.seconds[Phase::kernel] < run.allowance); ++i) {
      const int first = i * step % pieces * piece;
      const raytrace::Shot part = shot(first, piece);
      render_picture(run, part);
      std::fill_n(drawn_.begin() + first, std::min(piece, bands - first), true);
      rows += part.bottom - part.top;
    }
    run.findings.fraction = static_cast<double>(rows) / scene.height;
  }

  bool holds(int pixel) const { return drawn_[pixel / band_pixels_]; }

 private:
  /// Its multiples visit all `count` pieces, evenly spread wherever they stop: the golden ratio.
  static int spreading_step(int count) {
    auto step = static_cast<int>(std::lround(0.618034 * count));
    while (std::gcd(step, count) != 1) ++step;
    return step;
  }

  int band_pixels_;
  std::vector<bool> drawn_;
};

}  // namespace nearfield::app
