// The table of a problem whose variants are single functions.
#pragma once

#include <vector>

#include "portability/teams.hpp"

namespace nearfield::detail {

template <class Exec, class Input>
class VariantRow {
  using WithoutTeams = void (*)(const Exec&, const Input&);
  using InTeams = void (*)(const Exec&, const Input&, TeamShape);

 public:
  const char* name;
  const char* policy;  ///< flat, team, hierarchical or library
  const char* idea;

  VariantRow(const char* its_name, const char* its_policy, const char* its_idea, WithoutTeams body)
      : name(its_name), policy(its_policy), idea(its_idea), without_teams_(body) {}
  /// By default a CPU's team is one thread, which keeps its work in one core's cache.
  VariantRow(const char* its_name, const char* its_policy, const char* its_idea, InTeams body,
             TeamShape default_on_gpu)
      : name(its_name),
        policy(its_policy),
        idea(its_idea),
        in_teams_(body),
        default_(BackendTraits<Exec>::is_gpu ? default_on_gpu : TeamShape{1, 1}) {}

  /// Returns the shape of its teams, or zeros if it has none, perhaps before its kernels end.
  TeamShape run(const Exec& exec, const Input& input, const TeamShape& wish = {}) const {
    if (in_teams_ == nullptr) {
      without_teams_(exec, input);
      return {};
    }
    const TeamShape shape{wish.threads > 0 ? wish.threads : default_.threads,
                          wish.lanes > 0 ? wish.lanes : default_.lanes};
    require_fit(exec, shape);
    in_teams_(exec, input, shape);
    return shape;
  }

 private:
  WithoutTeams without_teams_ = nullptr;
  InTeams in_teams_ = nullptr;
  TeamShape default_;
};

/// Each problem has a function variants_for(BackendTag<Exec>, const Input&) that returns its table,
/// with the default last. It needs no initialised Kokkos.
template <class Exec, class Input>
using VariantTable = std::vector<VariantRow<Exec, Input>>;

}  // namespace nearfield::detail
