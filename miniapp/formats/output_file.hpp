// A file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nearfield::app {

/// Its bytes go to a file with no name in the same folder, which the system reclaims however the
/// program ends; publish() puts it in place. A symbolic link is followed, and a device or a pipe is
/// written directly. A failed write throws std::system_error.
class OutputFile {
 public:
  /// Throws BadInput if `path` cannot be written.
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::string& path() const { return path_; }
  int descriptor() const { return descriptor_; }

  void write(std::string_view bytes);
  /// Not for a pipe.
  void write_at(std::uint64_t offset, std::string_view bytes);

  /// Does all that can fail for lack of space. The earlier file is still intact afterwards.
  void close();
  /// Replaces the earlier file in one step. Call close() first.
  void publish();

 private:
  std::string path_;
  std::string target_;     // Where links lead. Empty for a device or a pipe.
  std::string temporary_;  // The name that the bytes have for now, if any.
  int descriptor_ = -1;
};

}  // namespace nearfield::app
