// An array in some backend's memory, for code that does not include Kokkos.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace nearfield::app {

/// Like a View, a copy shares the elements. Only index one that lies in host memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// With no `owner` the elements are borrowed, and must outlive the buffer.
  Buffer(T* data, std::int64_t size, std::shared_ptr<void> owner = {})
      : data_(data), size_(size), owner_(std::move(owner)) {}

  operator Buffer<const T>() const { return {data_, size_, owner_}; }

  T* data() const { return data_; }
  std::int64_t size() const { return size_; }
  std::int64_t bytes() const { return size_ * static_cast<std::int64_t>(sizeof(T)); }
  bool empty() const { return size_ == 0; }
  T& operator[](std::int64_t index) const { return data_[index]; }

  /// Every part of an empty buffer is empty.
  Buffer part(std::int64_t first, std::int64_t size) const {
    return empty() ? Buffer() : Buffer(data_ + first, size, owner_);
  }

 private:
  T* data_ = nullptr;
  std::int64_t size_ = 0;
  std::shared_ptr<void> owner_;
};

template <class T>
Buffer<const T> borrow(const std::vector<T>& elements) {
  return {elements.data(), static_cast<std::int64_t>(elements.size())};
}

}  // namespace nearfield::app
