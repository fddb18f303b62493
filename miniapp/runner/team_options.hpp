// --team-size and --vector-length.
#pragma once

#include "miniapp/runner/problem.hpp"

namespace nearfield::app {

/// For a problem whose job passes Run::team to its variants.
Problem with_team_options(Problem problem);

/// Zero for what was not given.
detail::TeamShape team_wish(const Arguments& arguments);
inline bool is_given(const detail::TeamShape& wish) { return wish.threads > 0 || wish.lanes > 0; }

/// Adds what was given to a record's settings.
void add_team_settings(const detail::TeamShape& wish, Facts& settings);

}  // namespace nearfield::app
