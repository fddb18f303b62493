// The part of backend.hpp that calls Kokkos.

#include <cstring>
#include <utility>

#include "formats/io/big_vectors.hpp"
#include "library/hosting.hpp"
#include "miniapp/backends/dispatch.hpp"
#include "miniapp/backends/host.hpp"
#include "miniapp/backends/region.hpp"
#include "miniapp/backends/staged_upload.hpp"
#include "portability/loops.hpp"
#include "portability/pack.hpp"
#include "portability/vector_path.hpp"

namespace nearfield::app {
namespace {

template <class Space>
using RawView = Kokkos::View<char*, Space>;

template <class Space>
std::shared_ptr<void> allocate_in(const std::string& label, std::int64_t bytes) {
  const auto owner = std::make_shared<RawView<Space>>(
      Kokkos::view_alloc(label, Kokkos::WithoutInitializing), bytes);
  return {owner, owner->data()};
}

template <class To, class From, class Exec>
void copy(const Exec& exec, void* to, const void* from, std::int64_t bytes) {
  Kokkos::deep_copy(exec, RawView<To>(static_cast<char*>(to), bytes),
                    Kokkos::View<const char*, From>(static_cast<const char*>(from), bytes));
}

/// A word an index, except that the last index takes the odd bytes.
struct Poison {
  using Word = std::uint32_t;
  void* data;
  std::int64_t bytes;

  KOKKOS_INLINE_FUNCTION std::int64_t words() const { return bytes / std::int64_t{sizeof(Word)}; }
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t index) const {
    if (index < words()) {
      static_cast<Word*>(data)[index] = ~Word{0};
      return;
    }
    for (std::int64_t byte = index * std::int64_t{sizeof(Word)}; byte < bytes; ++byte) {
      static_cast<unsigned char*>(data)[byte] = 0xff;
    }
  }
};

template <class Exec>
class KokkosBackend final : public Backend {
  using Traits = detail::BackendTraits<Exec>;
  using Space = typename Exec::memory_space;

 public:
  std::string name() const override { return Traits::name; }
  bool is_host() const override { return !Traits::is_gpu; }
  std::string device() const override { return is_host() ? cpu_name() : Traits::device_name(); }
  int threads() const override { return Exec().concurrency(); }
  std::string vectors() const override { return is_host() ? name_of(detail::vector_path()) : ""; }
  std::int64_t free_bytes() const override {
    const auto on_device = Traits::free_device_bytes();
    return on_device ? static_cast<std::int64_t>(*on_device) : free_host_bytes();
  }

  std::shared_ptr<void> allocate(const std::string& label, std::int64_t bytes) const override {
    if (is_host()) {
      std::shared_ptr<void> memory = allocate_in<Space>(label, bytes);
      prefer_huge_pages(memory.get(), bytes);
      return memory;
    }
    // Kokkos's header shifts an array off the driver's alignment, which costs a GPU bandwidth.
    constexpr int alignment = 512;
    const std::shared_ptr<void> memory = allocate_in<Space>(label, bytes + alignment);
    const auto skipped = -reinterpret_cast<std::uintptr_t>(memory.get()) % alignment;
    return {memory, static_cast<char*>(memory.get()) + skipped};
  }
  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) const override {
    return allocate_in<typename Traits::PinnedSpace>("nearfield::backend::staging", bytes);
  }

  void upload(void* to, const void* from_host, std::int64_t bytes) const override {
    copy<Space, Kokkos::HostSpace>(Exec(), to, from_host, bytes);
  }
  void download(void* to_host, const void* from, std::int64_t bytes) const override {
    copy<Kokkos::HostSpace, Space>(Exec(), to_host, from, bytes);
  }
  void poison(void* data, std::int64_t bytes) const override {
    const Poison body{data, bytes};
    Kokkos::parallel_for("nearfield::backend::poison", detail::range(Exec(), body.words() + 1),
                         body);
  }
  void fence() const override { Exec().fence(); }
};

thread_local bool may_mark_region = false;

}  // namespace

ToolsRegion::ToolsRegion(const char* name) : is_marked_(std::exchange(may_mark_region, false)) {
  if (is_marked_) Kokkos::Profiling::pushRegion(std::string("nearfield::") + name);
}

ToolsRegion::~ToolsRegion() {
  if (!is_marked_) return;
  Kokkos::Profiling::popRegion();
  may_mark_region = true;
}

const std::vector<const Backend*>& backends() {
  static const std::vector<const Backend*> all = [] {
    std::vector<const Backend*> found;
    detail::for_each_backend([&](auto tag) {
      static const KokkosBackend<typename decltype(tag)::type> backend{};
      found.push_back(&backend);
    });
    return found;
  }();
  return all;
}

void copy_past_caches(char* to, const char* from, std::int64_t bytes) {
  using Pack = detail::Pack<char>;
  constexpr std::int64_t block = 1 << 15;
  const Kokkos::DefaultHostExecutionSpace host;
  const std::int64_t blocks = bytes / block;
  Kokkos::parallel_for("nearfield::backend::stage", detail::range(host, blocks),
                       [=](std::int64_t i) {
                         for (std::int64_t at = i * block; at < (i + 1) * block; at += Pack::size) {
                           Pack::load_unaligned(from + at).stream(to + at);
                         }
                         detail::finish_streaming();
                       });
  host.fence();
  std::memcpy(to + blocks * block, from + blocks * block, bytes % block);
}

void start_backends() {
  detail::start_kokkos();
  may_mark_region = true;
}

void stop_backends() {
  may_mark_region = false;
  end_staged_uploads();
  detail::stop_kokkos();
}

}  // namespace nearfield::app
