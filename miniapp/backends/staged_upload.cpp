#include "miniapp/backends/staged_upload.hpp"

#include <algorithm>

namespace nearfield::app {

namespace {

/// Never destroyed: at the program's exit a GPU's runtime may be gone already.
Buffer<char>& upload_staging() {
  static auto* const staging = new Buffer<char>;
  return *staging;
}

}  // namespace

void upload_staged(const Backend& backend, void* to, const void* from_host, std::int64_t bytes) {
  // Larger pieces leave fewer gaps, but pinning a byte takes as long as uploading it a dozen times.
  constexpr std::int64_t mebibyte = 1 << 20;
  const std::int64_t piece = (bytes < 256 * mebibyte ? 2 : 8) * mebibyte;
  if (bytes < 2 * piece) return backend.upload(to, from_host, bytes);

  backend.fence();  // An earlier upload may still be reading the pinned memory.
  Buffer<char>& staging = upload_staging();
  if (staging.size() < 2 * piece) staging = allocate_pinned<char>(backend, 2 * piece);
  for (std::int64_t first = 0; first < bytes; first += piece) {
    const std::int64_t size = std::min(piece, bytes - first);
    char* const half = &staging[first % (2 * piece)];
    copy_past_caches(half, static_cast<const char*>(from_host) + first, size);
    backend.fence();  // The other half is then free for the next piece.
    backend.upload(static_cast<char*>(to) + first, half, size);
  }
}

void end_staged_uploads() { upload_staging() = {}; }

}  // namespace nearfield::app
