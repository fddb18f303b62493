// Ctrl-C and its kin.
#pragma once

namespace nearfield::app {

/// Makes Ctrl-C, or a scheduler's request to stop, end the program at once, even within a kernel,
/// with no unfinished file left behind. Call it before any thread is started.
void handle_signals();

}  // namespace nearfield::app
