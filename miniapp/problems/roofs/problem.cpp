#include "miniapp/problems/roofs/problem.hpp"

#include <algorithm>
#include <numeric>

#include "miniapp/backends/dispatch.hpp"
#include "miniapp/problems/common/arrays.hpp"
#include "variants/roofs/memory.hpp"
#include "variants/roofs/multiply_add.hpp"

namespace nearfield::app {
namespace {

class RoofsJob final : public Job {
  using Stores = detail::Stores;
  using Word = detail::Word;

 public:
  /// In the order of Row.
  static std::vector<Variant> variants() {
    return {{"copy", "team", "read one array and write another, 16 bytes at a time"},
            {"fill", "team", "write an array, 16 bytes at a time"},
            {"strided", "flat", "write 16 bytes in each row of a matrix in turn"},
            {"multiply-add", "flat", "independent chains of multiply-adds in registers"},
            {"launch", "flat", "a kernel of one index, and its fence"},
            {"upload", "library", "from ordinary host memory, staged through pinned memory"},
            {"download", "library", "Kokkos::deep_copy to pinned host memory"}};
  }

  explicit RoofsJob(const Arguments& arguments)
      : bytes_(arguments.get("BYTES", "1GiB").bytes()),
        is_double_(arguments.get("--precision", "float").choice({"float", "double"}) == 1) {}

  void run(Run& run) override {
    switch (static_cast<Row>(run.variant)) {
      case Row::copy:
      case Row::fill:
        return move_words(run);
      case Row::strided:
        return write_columns(run);
      case Row::multiply_add:
        return is_double_ ? multiply_add<double>(run) : multiply_add<float>(run);
      case Row::launch:
        return launch_one(run);
      case Row::upload:
      case Row::download:
        return transfer(run);
    }
  }

 private:
  enum class Row { copy, fill, strided, multiply_add, launch, upload, download };

  /// The seconds that work(exec) takes.
  template <class Work>
  static double seconds_of(const Backend& backend, const Work& work) {
    double seconds = 0;
    with_space(backend, [&](auto tag) {
      const typename decltype(tag)::type exec;
      seconds = fenced_seconds(backend, [&] { work(exec); });
    });
    return seconds;
  }

  void move_words(Run& run) {
    const Backend& backend = run.backend;
    if (owner_ != &backend) allocate_arrays(backend);
    const bool copies = static_cast<Row>(run.variant) == Row::copy;
    const auto move = [&](Stores stores) {
      backend.poison(to_.data(), to_.bytes());
      return seconds_of(backend, [&](const auto& exec) {
        if (copies) {
          detail::copy_roof(exec, to_.data(), from_.data(), to_.size(), stores);
        } else {
          detail::fill_roof(exec, to_.data(), to_.size(), stores);
        }
      });
    };
    if (run.counts && backend.is_host()) {  // The warm-up finds the faster kind.
      const auto better_of_two = [&](Stores stores) {
        return std::min(move(stores), move(stores));
      };
      const bool streams = better_of_two(Stores::streaming) < better_of_two(Stores::cached);
      stores_ = streams ? Stores::streaming : Stores::cached;
    }
    run.seconds.add(Phase::kernel, move(stores_));
    run.findings.size = {{"bytes", to_.bytes()}};
    run.findings.bytes = static_cast<double>((copies ? 2 : 1) * to_.bytes());
    if (backend.is_host()) run.findings.result = {{"streaming", stores_ == Stores::streaming}};
    check(backend, to_, run, first_of_pack);
  }

  void write_columns(Run& run) {
    const Backend& backend = run.backend;
    if (owner_ != &backend) allocate_arrays(backend);
    const detail::StridedPart part(to_.size());
    backend.poison(to_.data(), to_.bytes());
    const auto work = [&](const auto& exec) { detail::strided_roof(exec, to_.data(), part); };
    run.seconds.add(Phase::kernel, seconds_of(backend, work));
    run.findings.size = {{"bytes", to_.bytes()}};
    run.findings.bytes = static_cast<double>(part.rows * part.columns) * sizeof(Word);
    check(backend, to_, run, [&](std::int64_t index) {
      return index % part.pitch < part.columns ? first_of_pack(index) : ~Word{0};
    });
  }

  static Word first_of_pack(std::int64_t index) {
    return static_cast<Word>(index - index % detail::pack_size<Word>);
  }

  /// They serve all runs on a backend, since touching them first takes longer than many runs do.
  void allocate_arrays(const Backend& backend) {
    from_ = to_ = {};
    const std::int64_t beyond_caches = (std::int64_t{64} << 20) * std::max(backend.threads(), 4);
    const std::int64_t bytes = std::min({bytes_, beyond_caches, backend.free_bytes() / 4});
    const std::int64_t words =
        detail::divide_up<std::int64_t>(words_in(bytes), detail::words_per_team) *
        detail::words_per_team;
    from_ = allocate<Word>(backend, "nearfield::roofs::from", words);
    to_ = allocate<Word>(backend, "nearfield::roofs::to", words);
    with_space(backend, [&](auto tag) {
      detail::fill_roof(typename decltype(tag)::type(), from_.data(), words, Stores::cached);
    });
    owner_ = &backend;
  }

  static std::int64_t words_in(std::int64_t bytes) { return bytes / std::int64_t{sizeof(Word)}; }

  template <class T>
  static void multiply_add(Run& run) {
    // Some milliseconds of work, on a GPU's many threads as on a CPU's few.
    const std::int64_t tasks =
        std::int64_t{run.backend.threads()} * (run.backend.is_host() ? 256 : 4);
    const Buffer<T> sums = run.output<T>("nearfield::roofs::sums", tasks);
    int lanes = 0;
    const double seconds = seconds_of(run.backend, [&](const auto& exec) {
      lanes = detail::multiply_add_roof(exec, detail::ChainStep<T>{1, 1},
                                        view<std::decay_t<decltype(exec)>>(sums));
    });
    run.seconds.add(Phase::kernel, seconds);
    const std::int64_t count = tasks * lanes * detail::chain_count * detail::chain_length;
    run.findings.size = {{"multiply_adds", count}};
    run.findings.settings = {{"precision", std::string(precision_name<T>())}};
    run.findings.flops = 2 * static_cast<double>(count);
    check(run.backend, sums, run,
          [&](std::int64_t) { return lanes * detail::ChainStep<T>::expected; });
  }

  static void launch_one(Run& run) {
    const Buffer<Word> word = run.output<Word>("nearfield::roofs::word", 1);
    const auto work = [&](const auto& exec) { detail::launch_roof(exec, word.data()); };
    run.seconds.add(Phase::kernel, seconds_of(run.backend, work));
    check_indices(run.backend, word, run);
  }

  /// The same kinds of host memory as Run::upload() and Run::download() meet.
  void transfer(Run& run) {
    const Backend& backend = run.backend;
    const std::int64_t words = words_in(bytes_);
    if (pageable_.empty()) {
      pageable_.resize(words);
      std::iota(pageable_.begin(), pageable_.end(), 0);
      pinned_ = allocate_pinned<Word>(backend, words);
    }
    const Buffer<Word> there = run.output<Word>("nearfield::roofs::there", words);
    const auto upload = [&] {
      upload_staged(backend, there.data(), pageable_.data(), there.bytes());
    };
    if (static_cast<Row>(run.variant) == Row::upload) {
      run.time(Phase::upload, upload);
      check_indices(backend, there, run);
    } else {
      upload();
      reference_backend().poison(pinned_.data(), pinned_.bytes());
      run.time(Phase::download,
               [&] { backend.download(pinned_.data(), there.data(), there.bytes()); });
      check_indices(reference_backend(), pinned_, run);
    }
    run.findings.size = {{"bytes", there.bytes()}};
    run.findings.bytes = static_cast<double>(there.bytes());
  }

  static void check_indices(const Backend& owner, const Buffer<Word>& words, Run& run) {
    check(owner, words, run, [](std::int64_t index) { return static_cast<Word>(index); });
  }

  /// Compares evenly spread pieces of `values`, the first and the last among them.
  template <class T, class Expected>
  static void check(const Backend& owner, const Buffer<T>& values, Run& run,
                    const Expected& expected) {
    if (run.verify == Verify::off) return;
    const std::int64_t size = std::min<std::int64_t>(values.size(), 1 << 14);
    const std::int64_t pieces = std::min<std::int64_t>(detail::divide_up(values.size(), size), 16);
    std::vector<T> piece(size);
    for (std::int64_t k = 0; k < pieces; ++k) {
      const std::int64_t first = k == 0 ? 0 : (values.size() - size) * k / (pieces - 1);
      owner.download(piece.data(), values.data() + first, borrow(piece).bytes());
      owner.fence();
      for (std::int64_t i = 0; i < size; ++i) {
        const double wanted = expected(first + i);
        run.findings.verification.compare(std::abs(piece[i] - wanted), 0,
                                          [&] { return mismatch({first + i}, piece[i], wanted); });
      }
    }
  }

  std::int64_t bytes_;  // of a transfer, and the most of an array to copy
  bool is_double_;
  const Backend* owner_ = nullptr;  // of from_ and to_
  Buffer<Word> from_, to_;
  Stores stores_ = Stores::cached;
  std::vector<Word> pageable_;
  Buffer<Word> pinned_;
};

}  // namespace

Problem roofs_problem() {
  const Usage usage{"roofs", "", "", {{"BYTES", "", ""}, ArrayInput::precision_option()}};
  return {usage, {}, {}, RoofsJob::variants(), [](const Setup& setup) {
            return std::make_unique<RoofsJob>(setup.arguments);
          }};
}

}  // namespace nearfield::app
