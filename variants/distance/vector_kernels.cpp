// One VectorPath. The build gives its name in NEARFIELD_PATH, along with the flags that it needs.
#include <nearfield/kernels/distance/cull.hpp>
#include <nearfield/kernels/vector_unit.hpp>
#include <nearfield/variants/distance/vector_path.hpp>

namespace nearfield::detail {
namespace {

using Vector = Octet<VectorUnit>;

__attribute__((flatten)) void walk(const Search& search, std::int64_t brick, int seed,
                                   WalkStack& stack) {
  if (search.results.closest != nullptr) {
    walk_brick<Vector, true>(search, brick, seed, Warp<1>{0}, stack);
  } else {
    walk_brick<Vector, false>(search, brick, seed, Warp<1>{0}, stack);
  }
}

__attribute__((flatten)) void cull(const Search& search, std::int64_t block, int* seeds) {
  BlockScratch<Vector, 1> scratch;
  if (search.results.closest != nullptr) {
    BlockSearch<Vector, 1, true>(search, block, {0}, scratch).run(seeds);
  } else {
    BlockSearch<Vector, 1, false>(search, block, {0}, scratch).run(seeds);
  }
}

}  // namespace

#define NEARFIELD_QUOTE(name) #name
#define NEARFIELD_TEXT(name) NEARFIELD_QUOTE(name)
namespace NEARFIELD_PATH {
extern const VectorPath path{NEARFIELD_TEXT(NEARFIELD_PATH), walk, cull};
}

}  // namespace nearfield::detail
