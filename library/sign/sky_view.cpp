#include "library/sign/sky_view.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace nearfield::detail {
namespace {

/// A ground plane with much on it sees far less sky above than below, yet may be thin.
bool is_open_on_both_sides(const Sheet& sheet, const Escapes& sky) {
  if (sheet.is_shell() || sky.fewer() < 2) return false;
  const double least = sheet.height_field && sky.rays >= 64 ? 0.03 : 0.25;
  return sky.fewer() > least * sky.more();
}

/// Where the rays from a probe end, as in RayCount::first_side.
struct RayEnds {
  static constexpr int rays = 4;

  int sheet;
  int sides[2][rays];
};

/// A union-find forest of the sky and the sheets' sides, as RayCount::first_side numbers them.
class SidesInView {
 public:
  explicit SidesInView(std::size_t sheets) : parents_(2 * sheets + 1) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void join(int side, int other) {
    const int a = root(side - RayCount::sky);
    const int b = root(other - RayCount::sky);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  void number_regions(std::vector<SkyView>& sky) {
    std::vector<int> numbers(parents_.size(), SkyView::outside);
    int last = SkyView::outside;
    for (int node = 1; node < static_cast<int>(parents_.size()); ++node) {
      numbers[node] = root(node) == node ? ++last : numbers[root(node)];
      sky[(node - 1) / 2].regions[(node - 1) % 2] = numbers[node];
    }
  }

 private:
  int root(int node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::vector<int> parents_;  ///< They lead to lower numbers, and the sky is 0.
};

/// A face deep in a heap or a bore sees little sky or none, but it sees the outer sides of other
/// faces. So the guesses spread inward from the sheets that have them.
void spread_guesses(const std::vector<Sheet>& sheets, std::vector<RayEnds> ends,
                    std::vector<SkyView>& sky) {
  const auto openness = [&](int side) {
    if (side == RayCount::sky) return 1;
    return side % 2 == 0 ? +sky[side / 2].guess : -sky[side / 2].guess;
  };
  const auto is_settled = [&](const RayEnds& probe) {
    return sky[probe.sheet].guess != 0 || sky[probe.sheet].two_sided ||
           sheets[probe.sheet].is_shell();
  };
  constexpr int most_rounds = 32;
  bool changed = true;
  for (int round = 0; round < most_rounds && changed; ++round) {
    ends.erase(std::remove_if(ends.begin(), ends.end(), is_settled), ends.end());
    std::vector<std::array<int, 2>> scores(sheets.size());
    for (const RayEnds& probe : ends) {
      for (int side = 0; side < 2; ++side) {
        for (const int end : probe.sides[side]) scores[probe.sheet][side] += openness(end);
      }
    }
    changed = false;
    for (std::size_t i = 0; i < sheets.size(); ++i) {
      const auto [front, back] = scores[i];
      const int more = std::max(front, back);
      if (more <= 0 || 2 * std::min(front, back) >= more || 4 * more < sky[i].rays) continue;
      sky[i].guess = front > back ? 1 : -1;
      changed = true;
    }
  }
}

}  // namespace

std::vector<SkyView> look_at_sky(const std::vector<Sheet>& sheets, RayCaster& caster) {
  RayCast cast{spread_probes(sheets, most_probes / 2), RayEnds::rays};
  cast.first_hit = true;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    // Its volume has already told which way it faces.
    if (sheets[i].is_outward_shell())
      cast.settings[i].probes = divide_up(cast.settings[i].probes, 4);
  }
  std::vector<SkyView> sky(sheets.size());
  std::vector<RayEnds> ends;
  ends.reserve(2 * sheets.size() + 1024);
  const bool has_regions =
      std::any_of(sheets.begin(), sheets.end(), [](const Sheet& sheet) { return sheet.attached; });
  SidesInView in_view(has_regions ? sheets.size() : 0);
  caster.cast(cast, [&](const ProbeCounts& probe) {
    SkyView& view = sky[probe.sheet];
    view.rays += RayEnds::rays;
    RayEnds own{probe.sheet, {}};
    for (int side = 0; side < 2; ++side) {
      for (int ray = 0; ray < RayEnds::rays; ++ray) {
        own.sides[side][ray] = probe.sides[side][ray].first_side;
        if (own.sides[side][ray] == RayCount::sky) (side == 0 ? view.front : view.back) += 1;
        if (has_regions) in_view.join(2 * probe.sheet + side, own.sides[side][ray]);
      }
    }
    if (!sheets[probe.sheet].is_shell()) ends.push_back(own);
  });

  for (std::size_t i = 0; i < sheets.size(); ++i) {
    SkyView& view = sky[i];
    view.two_sided = is_open_on_both_sides(sheets[i], view);
    // A cavity may be glimpsed from behind, through a hole in the skin.
    const double enough = sheets[i].is_shell() && view.outward() < 0 ? 0.5 : 0.15;
    // A piece of skin may be mostly buried in another part, and is then no inner wall.
    const bool peeps_out = !sheets[i].is_shell() && view.fewer() == 0 && view.more() >= 4;
    if (!view.two_sided && (view.share(view.more()) > enough || peeps_out)) {
      view.guess = view.outward();
    }
  }
  in_view.number_regions(sky);
  spread_guesses(sheets, std::move(ends), sky);
  return sky;
}

}  // namespace nearfield::detail
