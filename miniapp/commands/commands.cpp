#include "miniapp/commands/commands.hpp"

#include "miniapp/bench/command.hpp"
#include "miniapp/commands/devices.hpp"
#include "miniapp/commands/generate.hpp"
#include "miniapp/commands/list.hpp"
#include "miniapp/problems/closest_pair/problem.hpp"
#include "miniapp/problems/discretize/problem.hpp"
#include "miniapp/problems/distance/problem.hpp"
#include "miniapp/problems/downscale/problem.hpp"
#include "miniapp/problems/matvec/problem.hpp"
#include "miniapp/problems/offset/problem.hpp"
#include "miniapp/problems/raytrace/problem.hpp"
#include "miniapp/problems/transpose/problem.hpp"
#include "miniapp/runner/problem_command.hpp"
#include "miniapp/runner/team_options.hpp"

namespace nearfield::app {

std::vector<Problem> problems() {
  return {distance_problem(),
          with_team_options(closest_pair_problem()),
          with_team_options(transpose_problem()),
          with_team_options(discretize_problem()),
          with_team_options(matvec_problem()),
          with_team_options(raytrace_problem()),
          with_team_options(downscale_problem())};
}

std::vector<Command> commands() {
  std::vector<Command> all;
  for (const Problem& problem : problems()) all.push_back(problem_command(problem));
  // A tool with one method, so it has no place in the studies of `bench` and `list`.
  all.insert(all.begin() + 1, problem_command(offset_problem()));
  all.push_back(bench_command(problems()));
  all.push_back(devices_command());
  all.push_back(generate_command());
  all.push_back(list_command(problems()));
  return all;
}

}  // namespace nearfield::app
