#include "library/sign/signer.hpp"

#include <cstdint>

#include "library/sign/blocks.hpp"
#include "library/sign/cap_trees.hpp"
#include "library/sign/cells.hpp"
#include "library/sign/points.hpp"
#include "library/sign/rows.hpp"
#include "library/sign/shadows.hpp"

namespace nearfield::detail {
namespace {

template <class Exec>
class RowSigner final : public Signer {
 public:
  RowSigner(const Exec& exec, const RepairedMesh<Exec>& repaired)
      : exec_(exec),
        repaired_(repaired),
        shell_(repaired.shell()),
        rule_(repaired.rule),
        clusters_(build_cap_tree(exec, repaired.surplus())) {}

  void apply(const Samples& samples, float* distance) override {
    if (samples.count() == 0) return;
    if (samples.blocks != nullptr) {
      reserve(samples.count());
      return sign_blocks(exec_, caps(), rule_, samples, steps_.data(), large_faces_, cells_,
                         distance);
    }
    if (samples.on_grid()) return sign_rows(samples.grid, samples.window, distance);
    const Solid whole = solid();
    sign_points(exec_, whole, shadows_.curve(), samples, distance);
  }

  Solid solid() override {
    if (shadows_.children.size() == 0) shadows_ = build_shadow_tree(exec_, shell_);
    return {caps(), shadows_.tree()};
  }

  std::unique_ptr<Signer> stricter(double share) const override {
    auto copy = std::make_unique<RowSigner>(*this);
    copy->tolerance_share_ = share;
    return copy;
  }

 private:
  /// Each tile costs a pass over the faces, and on a GPU a dozen launches.
  static constexpr int tile_samples =
      SignMemoryUse::most_samples / (BackendTraits<Exec>::is_gpu ? 1 : 4);

  void sign_rows(const SampleGrid& grid, const Window& window, float* distance) {
    // A tile is whole rows, and whole layers if one fits.
    const int rows = max(1, tile_samples / window.shape.x);
    const Vec3i most = min(window.shape, {window.shape.x, rows, max(1, rows / window.shape.y)});
    reserve(Window{{}, most}.size());

    for (int z = 0; z < window.shape.z; z += most.z) {
      for (int y = 0; y < window.shape.y; y += most.y) {
        const Vec3i start{0, y, z};
        const Tally tally{
            grid, {window.first + start, min(most, window.shape - start)}, steps_.data()};
        cross_small_faces(exec_, shell_, tally, large_faces_);
        cross_large_faces(exec_, shell_, tally, large_faces_);
        if (shell_.cap_count != 0) subtract_caps(exec_, caps(), tally, cells_);
        apply_signs(exec_, tally, rule_, window, distance);
      }
    }
  }

  CapTree caps() const override {
    return {shell_, clusters_.shape(), clusters_.clusters.data(), repaired_.surplus(),
            rule_,  tolerance_share_};
  }

  void reserve(std::int64_t samples) {
    large_faces_.reserve(exec_, "nearfield::sign::large_faces", shell_.faces());
    if (static_cast<std::int64_t>(steps_.size()) >= samples) return;
    exec_.fence();
    steps_ = {};  // never hold both
    steps_ = Array<int, Exec>(Kokkos::view_alloc(exec_, "nearfield::sign::steps"), samples);
  }

  Exec exec_;
  RepairedMesh<Exec> repaired_;
  Shell shell_;
  InsideRule rule_;
  double tolerance_share_ = 1;
  CapTreeArrays<Exec> clusters_;
  ShadowTreeArrays<Exec> shadows_;
  Array<int, Exec> steps_;  ///< all zero between tiles
  WorkList<LargeFace, Exec> large_faces_;
  CellLists<Exec> cells_;
};

}  // namespace

template <class Exec>
std::unique_ptr<Signer> make_signer(const Exec& exec, const RepairedMesh<Exec>& repaired) {
  return std::make_unique<RowSigner<Exec>>(exec, repaired);
}

#define NEARFIELD_INSTANTIATE(Exec) \
  template std::unique_ptr<Signer> make_signer(const Exec&, const RepairedMesh<Exec>&);
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)
#undef NEARFIELD_INSTANTIATE

}  // namespace nearfield::detail
