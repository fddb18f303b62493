#include "miniapp/problems/distance/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "library/packed_tensor.hpp"
#include "library/windows.hpp"
#include "miniapp/backends/background.hpp"
#include "miniapp/mpi/ranks.hpp"
#include "miniapp/mpi/tile_queue.hpp"

namespace nearfield::app {

TilePipeline::TilePipeline(const DistanceInput& input, const MemoryBudget& budget,
                           std::int64_t room, detail::DistanceField& field, detail::Counts* counts,
                           Run& run)
    : input_(input),
      budget_(budget),
      room_(room),
      field_(field),
      counts_(counts),
      run_(run),
      statistics_(input.distance_bound()) {}

void TilePipeline::compute_all(Sink write, Sink check) {
  write_ = std::move(write);
  check_ = std::move(check);
  Footprint& footprint = run_.findings.footprint;
  const std::int64_t mesh_bytes = footprint.input;
  const Tiling tiling = rank_count() == 1 ? tiling_for_one_rank() : tiling_for_many_ranks();
  {
    TileQueue queue(tiling.count());
    run_.progress(0);
    while (const std::optional<std::int64_t> number = queue.next()) {
      process(tiling, tiling[*number]);
      run_.progress(static_cast<double>(*number + 1) / static_cast<double>(tiling.count()));
    }
    wait_for_writer();
  }
  footprint = {mesh_bytes + sum_over_ranks(footprint.input - mesh_bytes),
               sum_over_ranks(footprint.output)};
  statistics_.merge_ranks();
}

void TilePipeline::compute_part(double seconds, Sink check) {
  check_ = std::move(check);
  // Many small tiles are a fair sample of the grid, but only large ones run at the pace of the
  // whole. Signs take a pass over all faces for each tile, which would be scaled up with the rest.
  const double tiles = input_.options.inside ? 16 : 64;
  const Vec3i& grid = input_.grid.shape;
  const std::int64_t aim = samples_in(std::max(seconds / tiles, run_.shortest_piece));
  const Tiling tiling(grid, compact_shape(grid, aim, room_));

  const std::int64_t step = tiling.even_step();
  std::int64_t samples = 0;
  for (std::int64_t done = 1, number = 0; done <= tiling.count(); ++done) {
    number = (number + step) % tiling.count();
    process(tiling, tiling[number]);
    samples += tiling[number].window.size();
    const double spent = run_.seconds[Phase::kernel].value_or(0);
    if (spent + spent / static_cast<double>(done) > seconds) break;
  }
  run_.findings.fraction = static_cast<double>(samples) / static_cast<double>(input_.samples());
}

/// The size of a tile that takes about that long, or longer if it would leave threads idle.
std::int64_t TilePipeline::samples_in(double seconds) const {
  const std::int64_t threads = run_.backend.threads();
  // The threads that finish first wait for the last, and that should be a small share of the time.
  if (threads > 1) seconds = std::max(seconds, 0.01);
  const double samples = static_cast<double>(field_.batch()) * std::min(seconds, 1.0);
  return std::max(static_cast<std::int64_t>(samples), (run_.backend.is_host() ? 8 : 1) * threads);
}

/// Slabs that follow one another in the files.
Tiling TilePipeline::tiling_for_one_rank() const {
  if (!input_.on_grid()) return {input_.samples(), std::min(field_.batch(), room_)};
  const Vec3i& grid = input_.grid.shape;
  return {grid, window_shape(grid, field_.batch(), room_, detail::window_alignment)};
}

/// All wait for the last tile, so it should be a small part of a rank's work. But its 8 x 8 rows or
/// more should be long, since each may take a write of its own.
Tiling TilePipeline::tiling_for_many_ranks() const {
  constexpr std::int64_t tiles_for_each = 16;
  const std::int64_t long_rows = std::int64_t{8} * 8 * std::min(input_.grid.shape.x, 512);
  const std::int64_t wish = std::max(input_.samples() / (tiles_for_each * rank_count()), long_rows);
  const std::int64_t aim = least_over_ranks(std::clamp(wish, samples_in(0), samples_in(1)));
  const std::int64_t room = least_over_ranks(room_);
  if (!input_.on_grid()) return {input_.samples(), std::min(aim, room)};
  return {input_.grid.shape, compact_shape(input_.grid.shape, aim, room)};
}

void TilePipeline::process(const Tiling& tiling, const Tile& tile) {
  const TileResults results = poisoned_arrays(tile.window.size(), tiling.most_samples());
  evaluate(tile, results);
  statistics_.add(run_.backend, results.distance);
  const std::int64_t piece = run_.backend.is_host() ? results.size() : budget_.staged_samples();
  for (std::int64_t start = 0; start < results.size(); start += piece) {
    pass_on(tiling, tile, start,
            download(results.part(start, std::min(piece, results.size() - start))));
  }
}

/// Each array is made when it is first wanted.
TileResults TilePipeline::poisoned_arrays(std::int64_t size, std::int64_t capacity) {
  const auto poisoned = [&](auto& array, bool wanted, const std::string& name) {
    using Element = std::remove_pointer_t<decltype(array.data())>;
    if (!wanted) return Buffer<Element>();
    if (array.empty())
      array = allocate<Element>(run_.backend, "nearfield::distance::" + name, capacity);
    Buffer<Element> part = array.part(0, size);
    run_.backend.poison(part.data(), part.bytes());
    return part;
  };
  const DistanceOptions& options = input_.options;
  TileResults& arrays = on_backend_[turn_ % budget_.tile_copies()];
  return {poisoned(arrays.distance, true, "distances"),
          poisoned(arrays.closest, options.needs_closest(), "closest"),
          poisoned(arrays.closest_point, options.closest_point.has_value(), "closest_points"),
          poisoned(arrays.gradient, options.gradient.has_value(), "gradients")};
}

void TilePipeline::evaluate(const Tile& tile, const TileResults& results) {
  const detail::DeviceType device = detail::device_of(run_.backend.name());
  const auto tensor = [&](const auto& array) -> std::optional<detail::Tensor> {
    if (array.empty()) return std::nullopt;
    return packed_tensor(array.data(), device, tile.window, input_.on_grid() ? 3 : 1);
  };
  const detail::Request request{*tensor(results.distance),     tensor(results.closest),
                                tensor(results.closest_point), tensor(results.gradient),
                                input_.options.band,           counts_};
  if (input_.on_grid()) return field_.fill(grid_part(input_.grid, tile.window.first), request);
  const auto points = run_.upload("nearfield::distance::points",
                                  borrow(input_.points).part(tile.first, results.size()));
  field_.query(*tensor(points), request);
}

TileResults TilePipeline::download(const TileResults& from) {
  TileResults& staging = staging_[turn_ % 2];
  return {run_.download(from.distance, staging.distance),
          run_.download(from.closest, staging.closest),
          run_.download(from.closest_point, staging.closest_point),
          run_.download(from.gradient, staging.gradient)};
}

/// `piece` is the tile's results from element `start` on. At most one piece is being written, so
/// the arrays of the next turn are free on return.
void TilePipeline::pass_on(const Tiling& tiling, const Tile& tile, std::int64_t start,
                           const TileResults& piece) {
  const auto feed = [this, tiling, tile, start, piece](const Sink& sink, Phase phase) {
    run_.time_on_host(phase, [&] {
      for (std::int64_t at = 0, size = 0; at < piece.size(); at += size) {
        size = std::min(tiling.stretch(tile, start + at), piece.size() - at);
        sink(tiling.sample(tile, start + at), piece.part(at, size));
      }
    });
  };
  if (write_) {
    wait_for_writer();
    writing_ = in_background([this, feed] { feed(write_, Phase::write); });
  }
  if (check_) feed(check_, Phase::verify);
  ++turn_;
}

void TilePipeline::wait_for_writer() {
  if (writing_.valid()) writing_.get();
}

}  // namespace nearfield::app
