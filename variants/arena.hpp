// Many arrays from one allocation. On a GPU, allocating and freeing a View takes longer than most
// kernels of a tree's build.
#pragma once

#include <cstdint>
#include <nearfield/kernels/backends.hpp>
#include <nearfield/variants/views.hpp>
#include <string>

namespace nearfield::detail {

/// What it hands out lasts only as long as it does. With no room, as on a CPU, it hands out
/// ordinary Views.
template <class Exec>
class Arena {
 public:
  Arena() = default;
  Arena(const std::string& label, std::int64_t bytes) {
    if (Backend<Exec>::is_gpu) bytes_ = uninitialized<char, Exec>(label, bytes + 16 * alignment);
  }

  template <class T>
  Array<T, Exec> take(const std::string& label, std::int64_t count) {
    const std::int64_t end = used_ + count * std::int64_t{sizeof(T)};
    if (end > static_cast<std::int64_t>(bytes_.size())) return uninitialized<T, Exec>(label, count);
    T* first = reinterpret_cast<T*>(bytes_.data() + used_);
    used_ = divide_up(end, alignment) * alignment;
    return Array<T, Exec>(first, count);
  }

 private:
  static constexpr std::int64_t alignment = 256;

  Array<char, Exec> bytes_;
  std::int64_t used_ = 0;
};

/// From `arena`, or an ordinary View if that is null.
template <class T, class Exec>
Array<T, Exec> take(Arena<Exec>* arena, const std::string& label, std::int64_t count) {
  return arena != nullptr ? arena->template take<T>(label, count)
                          : uninitialized<T, Exec>(label, count);
}

}  // namespace nearfield::detail
