// Quick uploads from ordinary memory. A GPU fetches only pinned memory by itself. Its driver copies
// all else there first, on one thread, and so reaches a fraction of what the link can carry.
#pragma once

#include <cstdint>

#include "miniapp/backends/backend.hpp"

namespace nearfield::app {

/// Backend::upload() in pieces: all the host's threads copy one to pinned memory while the GPU
/// fetches the one before. The first large upload also pins that memory.
void upload_staged(const Backend& backend, void* to, const void* from_host, std::int64_t bytes);

/// Frees the pinned memory, which must happen before Kokkos ends.
void end_staged_uploads();

/// A copy on all the host's threads, to the start of a cache line. It leaves nothing in the caches,
/// from which a GPU would fetch at half the speed.
void copy_past_caches(char* to, const char* from, std::int64_t bytes);

}  // namespace nearfield::app
