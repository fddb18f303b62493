#include "miniapp/runner/team_options.hpp"

namespace nearfield::app {

Problem with_team_options(Problem problem) {
  problem.usage.options.insert(
      problem.usage.options.end(),
      {{"--team-size", "N", "The threads of a team. Default: the variant's own choice"},
       {"--vector-length", "N", "The lanes of each of them, a power of two. Default: likewise"}});
  return problem;
}

detail::TeamShape team_wish(const Arguments& arguments) {
  const auto number = [&](const char* option) {
    const std::optional<Value> value = arguments.find(option);
    return value ? static_cast<int>(value->integer(1, 1 << 20)) : 0;
  };
  return {number("--team-size"), number("--vector-length")};
}

void add_team_settings(const detail::TeamShape& wish, Facts& settings) {
  if (wish.threads > 0) settings.emplace_back("team_size", std::int64_t{wish.threads});
  if (wish.lanes > 0) settings.emplace_back("vector_length", std::int64_t{wish.lanes});
}

}  // namespace nearfield::app
