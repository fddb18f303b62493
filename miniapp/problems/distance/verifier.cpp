#include "miniapp/problems/distance/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/scramble.hpp"
#include "miniapp/backends/background.hpp"
#include "miniapp/console/text.hpp"

namespace nearfield::app {
namespace {

using reference::norm;

/// What errors are reported as a share of.
double error_scale(const DistanceInput& input, double distance) {
  return norm(input.box.sides()) + distance;
}

/// Of the sample, and of its closest triangle if it has one.
double largest_coordinate(const DistanceInput& input, std::int64_t sample, int closest) {
  double largest = max_norm(input.position(sample));
  if (closest < 0) return largest;
  for (const Vec3d& corner : input.target()[closest]) largest = std::max(largest, max_norm(corner));
  return largest;
}

/// How far a distance may be off, and how near the surface a sign may go either way. This is
/// "exact" as docs/fields.md has it, but for distances that no float can hold.
double tolerance(const DistanceInput& input, std::int64_t sample, const reference::Closest& right) {
  const Vec3d& spacing = input.grid.spacing;
  const double smallest = input.on_grid() ? std::min({spacing.x, spacing.y, spacing.z}) : 0;
  const double floor = std::max(
      {1e-14 * largest_coordinate(input, sample, right.id), 2e-3 * smallest, double{FLT_TRUE_MIN}});
  return std::min(1e-6 * error_scale(input, right.distance), 1e-4 * right.distance + floor);
}

bool is_small(const DistanceInput& input) {
  constexpr std::int64_t cheap_pairs = 1 << 17;  // of a sample and a triangle
  return input.samples() <= std::int64_t{2 * verified_samples} ||
         input.samples() <= cheap_pairs / input.primitives();
}

}  // namespace

std::int64_t sign_reference_bytes(const DistanceInput& input) {
  const std::int64_t per_triangle = input.options.to_vertices ? 64 : 32;
  return input.options.inside ? per_triangle * borrow(input.mesh.triangles).size() : 0;
}

template <class Work>
void Verifier::continue_in_background(const Work& work) {
  background_ = in_background([this, work, earlier = background_] {
    if (earlier.valid()) earlier.get();
    const Stopwatch clock;
    work();
    busy_seconds_ += clock.seconds();
  });
}

Verifier::Verifier(const DistanceInput& input, Verify verify) : input_(input) {
  if (verify == Verify::sample && !is_small(input)) chosen_ = choose_samples(input);
  continue_in_background([this] {
    target_.emplace(input_.target());
    for (const std::int64_t sample : chosen_) answers_.push_back(reference_answer(sample));
  });
}

void Verifier::set_repair(detail::RepairOutcome repair) {
  repair_ = std::move(repair);
  continue_in_background([this] {
    const Mesh& mesh = input_.mesh;
    if (input_.options.to_vertices) {
      faces_.emplace(reference::TargetMesh{&mesh.vertices, &mesh.triangles});
    }
    winding_.emplace(faces_ ? *faces_ : *target_, repair_->weights);
  });
}

double Verifier::wait() {
  background_.get();
  return std::exchange(busy_seconds_, 0);
}

void Verifier::take(std::int64_t first, const TileResults& results, Verification& verification) {
  if (chosen_.empty()) {
    background_.get();
    for (std::int64_t at = 0; at < results.size(); ++at) {
      compare(claim_of(first + at, results, at), verification);
    }
  }
  for (auto sample = std::lower_bound(chosen_.begin(), chosen_.end(), first);
       sample != chosen_.end() && *sample < first + results.size(); ++sample) {
    kept_.push_back(claim_of(*sample, results, *sample - first));
  }
}

/// It picks one sample by chance, and the one that claims to be nearest the mesh. Later stretches
/// are picked from ever more rarely.
void Verifier::spot_check(std::int64_t first, const TileResults& results) {
  if (detail::draw_below(++stretches_seen_, first) >= std::int64_t{verified_samples / 4}) return;
  const float* const distances = results.distance.data();
  const auto is_nearer = [](float a, float b) { return std::abs(a) < std::abs(b); };
  const std::int64_t nearest =
      std::min_element(distances, distances + results.size(), is_nearer) - distances;
  const std::int64_t drawn = detail::draw_below(results.size(), ~first);
  kept_.push_back(claim_of(first + nearest, results, nearest));
  if (drawn != nearest) kept_.push_back(claim_of(first + drawn, results, drawn));
}

void Verifier::finish(Verification& verification) {
  stretches_seen_ = 0;
  for (const Claim& claim : std::exchange(kept_, {})) compare(claim, verification);
}

Verifier::Claim Verifier::claim_of(std::int64_t sample, const TileResults& results,
                                   std::int64_t at) {
  const auto element = [at](const auto& array) {
    return array.empty() ? std::nullopt : std::optional(array[at]);
  };
  return {sample, results.distance[at], element(results.closest), element(results.closest_point),
          element(results.gradient)};
}

reference::Closest Verifier::reference_answer(std::int64_t sample) const {
  const std::size_t place =
      std::lower_bound(chosen_.begin(), chosen_.end(), sample) - chosen_.begin();
  if (place < answers_.size() && chosen_[place] == sample) return answers_[place];
  return target_->closest(input_.position(sample), input_.options.band.value_or(INFINITY));
}

void Verifier::compare(const Claim& claim, Verification& verification) const {
  const bool is_signed = input_.options.inside.has_value();
  const reference::Closest right = reference_answer(claim.sample);
  const double distance = right.distance;
  const double slack = tolerance(input_, claim.sample, right);
  const double error = std::abs((is_signed ? std::abs(claim.distance) : claim.distance) - distance);
  const double scale = std::max(error_scale(input_, distance), DBL_MIN);
  verification.compare(error / scale, slack / scale, [&] {
    return fmt::format("sample {} has the distance {}, not {}", claim.sample,
                       number_text(claim.distance, 9), number_text(distance, 9));
  });
  if (verification.failed()) return;  // Only the first fault is told, and a wrong sign is dear.

  const char* fault = claim.closest ? fault_in_features(claim, distance, slack) : nullptr;
  if (is_signed && distance > slack && !has_right_sign(claim, slack)) fault = "the wrong sign";
  verification.require(fault == nullptr,
                       [&] { return fmt::format("sample {} has {}", claim.sample, fault); });
}

/// A rough winding number confirms most signs, but only the exact one may refute any.
bool Verifier::has_right_sign(const Claim& claim, double slack) const {
  const Vec3d position = input_.position(claim.sample);
  const auto fits = [&](double winding) {
    if (repair_->rule == detail::InsideRule::behind) {
      return std::abs(winding) < detail::lone_sheet_tolerance ||
             (claim.distance < 0) == (winding > 0);
    }
    const double rounded = std::round(winding);
    return 0.5 - std::abs(winding - rounded) < detail::winding_tolerance ||
           (claim.distance < 0) == is_inside(repair_->rule, static_cast<int>(rounded));
  };
  const auto agrees = [&](double separation, double more) {
    return fits(winding_->at(position, separation) + more);
  };
  if (agrees(2, 0)) return true;
  const bool on_surface = faces_ && faces_->closest(position, slack).id >= 0;
  if (on_surface) return true;
  const double added = reference::WindingNumber::of_triangles(position, repair_->added_faces);
  return agrees(8, added) || agrees(32, added) ||
         fits(winding_->at(position, INFINITY) + added +
              winding_->of_ribbons(position, repair_->stitched_to));
}

/// Null if there is none. Any face that ties for closest will do, so the one that is named is
/// judged by its own distance.
const char* Verifier::fault_in_features(const Claim& claim, double distance, double slack) const {
  const int closest = *claim.closest;
  const auto& point = claim.closest_point;
  const Vec3d gradient = detail::vec_cast<double>(claim.gradient.value_or(Vec3f{}));
  if (closest == -1) {
    if (distance < input_.options.band.value_or(INFINITY) - slack) return "no closest face";
    if (point && !(std::isnan(point->x) && std::isnan(point->y) && std::isnan(point->z))) {
      return "a closest point beyond the band";
    }
    return norm(gradient) == 0 ? nullptr : "a gradient beyond the band";
  }
  if (closest < 0 || closest >= input_.primitives()) return "a closest face that does not exist";

  const Vec3d position = input_.position(claim.sample);
  const Vec3d step = reference::shortest_step(position, input_.target()[closest]);
  if (std::abs(norm(step) - distance) > slack) return "the wrong closest face";
  const double rounding = 4 * DBL_EPSILON * norm(position);
  if (point && !(norm(*point - position - step) <= slack + rounding)) {
    return "the wrong closest point";
  }
  if (!claim.gradient) return nullptr;

  constexpr double gradient_tolerance = 1e-3;
  // Next to the surface it may or may not count as on it, and rounding turns so short a step.
  if (norm(step) <= std::max(slack, 1e-11 * largest_coordinate(input_, claim.sample, closest))) {
    const bool fits = norm(gradient) == 0 || std::abs(norm(gradient) - 1) <= gradient_tolerance;
    return fits ? nullptr : "a gradient that is not of unit length";
  }
  const Vec3d expected = step * ((claim.distance < 0 ? 1 : -1) / norm(step));
  return norm(gradient - expected) <= gradient_tolerance ? nullptr : "the wrong gradient";
}

}  // namespace nearfield::app
