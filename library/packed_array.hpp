// The caller's arrays as the kernels want them: a window at a time, of one type, and without gaps.
#pragma once

#include <map>
#include <nearfield/detail/distance_field.hpp>
#include <optional>
#include <string>
#include <utility>

#include "kernels/distance/results.hpp"
#include "library/packed_tensor.hpp"
#include "library/tensors.hpp"
#include "portability/views.hpp"

namespace nearfield::detail {

/// How an array of `T` with the samples of `like` would lie at `data`.
template <class T>
Tensor packed_like(const Tensor& like, T* data, Order order) {
  return with_four_axes(packed_tensor(data, like.device, {{}, shape_of(like), order}, 3), 3);
}

template <class T>
bool is_packed(const Tensor& array, Order order) {
  const Tensor packed = packed_like<T>(array, nullptr, order);
  for (int axis = 0; axis < 4; ++axis) {
    if (array.shape[axis] > 1 && array.strides[axis] != packed.strides[axis]) return false;
  }
  return array.type == packed.type;
}

/// The copies of small calls, kept for the next: allocating would take a GPU longer than the
/// search.
template <class Exec>
class KeptCopies {
 public:
  template <class T>
  Array<T, Exec> take(const std::string& label, std::int64_t size) {
    constexpr std::int64_t most_kept = 1 << 16;
    if (size > most_kept) return uninitialized<T, Exec>(label, size);
    Array<char, Exec>& bytes = arrays_[label];
    if (bytes.size() < size * sizeof(T)) bytes = uninitialized<char, Exec>(label, size * sizeof(T));
    return Array<T, Exec>(reinterpret_cast<T*>(bytes.data()), size);
  }

 private:
  std::map<std::string, Array<char, Exec>> arrays_;
};

/// It lends the caller's own elements if they are packed, and else a copy. Windows are those of
/// window_at(), in order.
template <class T, class Exec>
class PackedArray {
 public:
  /// With no `array`, its elements are for the kernels alone.
  PackedArray(const Exec& exec, const char* name, const std::optional<Tensor>& array,
              Order order = Order::x_fastest, KeptCopies<Exec>* kept = nullptr)
      : exec_(exec),
        kept_(kept),
        name_(name),
        array_(array),
        borrows_(array && is_packed<T>(*array, order)) {}

  bool borrows() const { return borrows_; }
  std::int64_t bytes_per_sample() const { return borrows_ ? 0 : sizeof(T); }

  /// For the kernels to fill, before write_back().
  Array<T, Exec> elements(const Window& window) {
    if (borrows_) {
      return Array<T, Exec>(static_cast<T*>(part_of(*array_, window).data), window.size());
    }
    if (copy_.size() == 0) {
      const std::string label = std::string("nearfield::library::") + name_;
      copy_ = kept_ != nullptr ? kept_->template take<T>(label, window.size())
                               : uninitialized<T, Exec>(label, window.size());
    }
    return Kokkos::subview(copy_, std::make_pair(std::int64_t{0}, window.size()));
  }

  void write_back(const Window& window) const {
    if (!array_ || borrows_) return;
    const Tensor part = part_of(*array_, window);
    convert(exec_, packed_like(part, copy_.data(), window.order), part, window.order);
  }

  Array<const T, Exec> read(const Window& window) {
    const Array<T, Exec> values = elements(window);
    const Tensor part = part_of(*array_, window);
    if (!borrows_)
      convert(exec_, part, packed_like(part, values.data(), window.order), window.order);
    return values;
  }

 private:
  Exec exec_;
  KeptCopies<Exec>* kept_;
  const char* name_;
  std::optional<Tensor> array_;
  bool borrows_;
  Array<T, Exec> copy_;  ///< of the size of the first window, which is the largest
};

/// The same for all the arrays of a request.
template <class Exec>
class PackedResults {
 public:
  PackedResults(const Exec& exec, const Request& request, Order order,
                KeptCopies<Exec>* kept = nullptr)
      : request_(request), distances_(exec, "distances", request.distances, order, kept) {
    if (request.closest_faces || request.closest_points || request.gradients ||
        request.barycentric || request.in_double) {
      faces_.emplace(exec, "closest_faces", request.closest_faces, order, kept);
    }
    if (request.closest_points)
      points_.emplace(exec, "closest_points", request.closest_points, order, kept);
    if (request.gradients) gradients_.emplace(exec, "gradients", request.gradients, order, kept);
  }

  std::int64_t bytes_per_sample() const {
    const auto bytes = [](const auto& array) { return array ? array->bytes_per_sample() : 0; };
    return distances_.bytes_per_sample() + bytes(faces_) + bytes(points_) + bytes(gradients_);
  }

  Results results(const Window& window) {
    const auto data = [&](auto& array) { return array ? array->elements(window).data() : nullptr; };
    return {distances_.elements(window).data(),
            data(faces_),
            data(points_),
            data(gradients_),
            static_cast<float>(request_.band.value_or(INFINITY)),
            {request_.counts}};
  }

  void write_back(const Window& window) const {
    distances_.write_back(window);
    if (faces_) faces_->write_back(window);
    if (points_) points_->write_back(window);
    if (gradients_) gradients_->write_back(window);
  }

 private:
  const Request& request_;
  PackedArray<float, Exec> distances_;
  std::optional<PackedArray<int, Exec>> faces_;
  std::optional<PackedArray<Vec3d, Exec>> points_;
  std::optional<PackedArray<Vec3f, Exec>> gradients_;
};

}  // namespace nearfield::detail
