// The roofs of memory, and the least that a kernel can cost. They must be as fast as any variant
// could be: a RangePolicy that copies one word for each index reaches a fraction of a GPU's speed.
#pragma once

#include "portability/loops.hpp"
#include "portability/pack.hpp"

namespace nearfield::detail {

using Word = std::uint32_t;

/// The arrays below hold a multiple of this many words, and start a cache line.
constexpr int words_per_team = 4096;

/// Whether a CPU writes through its caches or past them. Which is faster depends on the CPU.
enum class Stores { cached, streaming };

/// Sets the pack at each word to pack_at(word). Each thread has several loads on the way at once.
template <Stores Kind, class Exec, class PackAt>
void write_packs_by(const std::string& label, const Exec& exec, Word* to, std::int64_t words,
                    const PackAt& pack_at) {
  constexpr int threads = BackendTraits<Exec>::is_gpu ? 256 : 1;
  constexpr int stride = threads * pack_size<Word>;
  constexpr int held = 4;
  using Policy = Kokkos::TeamPolicy<Exec>;
  Kokkos::parallel_for(
      label, Policy(exec, static_cast<int>(words / words_per_team), threads),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const std::int64_t own =
            std::int64_t{team.league_rank()} * words_per_team + team.team_rank() * pack_size<Word>;
        // Copies, which a CPU need not load again after each store.
        Word* const first = to + own;
        const PackAt source = pack_at;
        for (int done = 0; done < words_per_team; done += held * stride) {
          Pack<Word> packs[held];
          for (int k = 0; k < held; ++k) packs[k] = source(own + done + k * stride);
          for (int k = 0; k < held; ++k) {
            Word* const place = first + done + k * stride;
            Kind == Stores::streaming ? packs[k].stream(place) : packs[k].store(place);
          }
        }
        finish_streaming();
      });
}

template <class Exec, class PackAt>
void write_packs(const std::string& label, const Exec& exec, Word* to, std::int64_t words,
                 Stores stores, const PackAt& pack_at) {
  if (stores == Stores::streaming) {
    write_packs_by<Stores::streaming>(label, exec, to, words, pack_at);
  } else {
    write_packs_by<Stores::cached>(label, exec, to, words, pack_at);
  }
}

// These two are no KOKKOS_LAMBDAs, which nvcc would make a CPU call through a pointer for each
// pack.

/// Each word is the index of its pack's first. Four different words would cost a CPU more to put
/// together than to store.
struct IndexPacks {
  NEARFIELD_INLINE Pack<Word> operator()(std::int64_t word) const {
    Pack<Word> pack;
    for (Word& value : pack.value) value = static_cast<Word>(word);
    return pack;
  }
};

struct LoadedPacks {
  const Word* from;
  NEARFIELD_INLINE Pack<Word> operator()(std::int64_t word) const {
    return Pack<Word>::load(from + word);
  }
};

template <class Exec>
void fill_roof(const Exec& exec, Word* to, std::int64_t words, Stores stores) {
  write_packs("nearfield::roofs::fill", exec, to, words, stores, IndexPacks{});
}

template <class Exec>
void copy_roof(const Exec& exec, Word* to, const Word* from, std::int64_t words, Stores stores) {
  write_packs("nearfield::roofs::copy", exec, to, words, stores, LoadedPacks{from});
}

/// An array as a matrix that is about square, and the columns of it that strided_roof() writes.
struct StridedPart {
  std::int64_t pitch = 1;
  std::int64_t rows;
  std::int64_t columns;

  explicit StridedPart(std::int64_t words) {
    constexpr std::int64_t most_words = 1 << 24;  // A CPU core would take seconds for more.
    while (4 * pitch * pitch <= words && words % (2 * pitch) == 0) pitch *= 2;
    rows = words / pitch;
    columns = pitch;
    while (rows * columns > most_words && columns > pack_size<Word>) columns /= 2;
  }
};

/// A fill down the columns, so that each pack lands in another cache line than the one before.
template <class Exec>
void strided_roof(const Exec& exec, Word* to, const StridedPart& part) {
  const auto rows = static_cast<Word>(part.rows);
  const std::int64_t pitch = part.pitch;
  Kokkos::parallel_for(
      "nearfield::roofs::strided", range(exec, part.rows * part.columns / pack_size<Word>),
      KOKKOS_LAMBDA(std::int64_t index) {
        const auto number = static_cast<Word>(index);
        const std::int64_t word =
            number % rows * pitch + std::int64_t{number / rows} * pack_size<Word>;
        IndexPacks{}(word).store(to + word);
      });
}

/// A fill of one word, which is all but empty and yet shows that it ran.
template <class Exec>
void launch_roof(const Exec& exec, Word* to) {
  Kokkos::parallel_for(
      "nearfield::roofs::launch", range(exec, 1), KOKKOS_LAMBDA(std::int64_t) { *to = 0; });
}

}  // namespace nearfield::detail
