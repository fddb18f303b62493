#include "miniapp/problems/downscale/problem.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstring>

#include "formats/io/bad_input.hpp"
#include "formats/io/strings.hpp"
#include "kernels/downscale/area.hpp"
#include "miniapp/cli/extent.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/problems/downscale/footage.hpp"
#include "miniapp/problems/downscale/launch.hpp"

namespace nearfield::app {
namespace {

using Bytes = Buffer<std::uint8_t>;

/// A GPU needs a large batch to make up for its launches.
constexpr std::int64_t host_batch_bytes = 16 << 20;
constexpr std::int64_t gpu_batch_bytes = 256 << 20;
/// --verify sample checks every frame within these first bytes.
constexpr std::int64_t cheap_bytes = 8 << 20;

Extent output_size(const Arguments& arguments, const Extent& from) {
  const std::string input = fmt::format("the input's {}x{}", from.width, from.height);
  if (const auto value = arguments.find("--size")) {
    const Extent to = extent_of(*value, detail::downscale::max_picture_side);
    if (to.width > from.width || to.height > from.height) value->refuse("is larger than " + input);
    return to;
  }
  constexpr int rows = 480;
  if (from.height < rows) throw BadInput("--size", "is needed, since 480 rows exceed " + input);
  const auto pairs = static_cast<int>(std::lround(0.5 * rows * from.width / from.height));
  return {std::min(2 * std::max(pairs, 1), from.width), rows};
}

/// Compares frames with those of the first variant on the reference backend.
class FrameChecker {
 public:
  /// `batch` lies in the host's memory, and begins with frame `first`.
  void check(const FrameBatch& batch, std::int64_t first, Run& run) {
    for (int i = 0; i < batch.frames; ++i) {
      const std::int64_t frame = first + i;
      // A pipe's length is not known, so the sample thins out as it goes.
      const bool sampled = frame * batch.from.bytes() < cheap_bytes || (frame & (frame - 1)) == 0;
      if (run.verify == Verify::sample && !sampled) continue;
      expected_.resize(batch.to.bytes());
      shrink_frames(reference_, {batch.from, batch.to, 1, batch.source + i * batch.from.bytes(),
                                 expected_.data()});
      ++frames_;
      compare(batch.to, batch.output + i * batch.to.bytes(), frame, run.findings.verification);
    }
  }

  Reference reference(std::int64_t frames) const {
    return {
        downscale_variants().front().name,
        reference_.seconds.compute() * static_cast<double>(frames) / static_cast<double>(frames_),
        frames_ < frames};
  }

 private:
  void compare(const FrameLayout& layout, const std::uint8_t* found, std::int64_t frame,
               Verification& verification) const {
    const auto value = [&](const std::uint8_t* bytes, std::int64_t index) -> int {
      return layout.sample_bytes == 1 ? bytes[index]
                                      : reinterpret_cast<const std::uint16_t*>(bytes)[index];
    };
    const std::int64_t samples = layout.samples();
    for (std::int64_t i = 0; i < samples; ++i) {
      verification.compare(std::abs(value(found, i) - value(expected_.data(), i)), 0, [&] {
        return fmt::format("sample {} of frame {} is {}, not {}", i, frame + 1, value(found, i),
                           value(expected_.data(), i));
      });
    }
  }

  std::vector<std::uint8_t> expected_;
  Run reference_{reference_backend(), 0, Verify::off, false, {}};
  std::int64_t frames_ = 0;
};

class DownscaleJob final : public Job {
 public:
  explicit DownscaleJob(const Setup& setup) : name_(setup.arguments.get("IN").text()) {
    const Stopwatch clock;
    footage_ = open_footage(setup.arguments.get("IN"));
    setup.seconds.add(Phase::read, clock.seconds());
    from_ = footage_->layout();
    to_ = from_.resized(output_size(setup.arguments, from_.size));
    for (const std::string& path : setup.arguments.all("-o")) open_output(path, setup.outputs);
  }

  void run(Run& run) override {
    const Backend& backend = run.backend;
    if (&backend != batch_backend_) allocate_batch(backend);
    run.time_on_host(Phase::read, [&] { footage_->restart(!run.writes); });
    FrameChecker checker;
    std::int64_t done = 0;
    for (int frames = capacity_; frames == capacity_; done += frames) {
      run.time_on_host(Phase::read, [&] { frames = read_batch(done); });
      if (frames == 0) break;
      const Bytes result = compute(frames, run);
      if (run.verify != Verify::off) {
        run.time_on_host(Phase::verify, [&] {
          checker.check({from_, to_, frames, source_.data(), result.data()}, done, run);
        });
      }
      // What has gone down a pipe cannot be taken back.
      if (run.writes && !files_.empty() && !run.findings.verification.failed()) {
        run.time_on_host(Phase::write, [&] { write_batch(result, done, frames); });
      }
      if (const auto most = footage_->most_frames()) {
        run.progress(static_cast<double>(done + frames) / static_cast<double>(*most));
      }
    }
    describe(done, run.variant, run.findings);
    if (run.verify != Verify::off) run.findings.reference = checker.reference(done);
  }

 private:
  void open_output(const std::string& path, Outputs& outputs) {
    const std::string extension = footage_->extension();
    if (path != "-") {
      if (extension_of(path) != extension) {
        throw BadInput(path, "must end in " + extension + ", the format of the input");
      }
      files_.push_back(&outputs.open(path));
      return;
    }
    if (extension != ".y4m") throw BadInput("-o -", "is a Y4M pipe, but the input is a PNG");
    if (isatty(STDOUT_FILENO) != 0) throw BadInput("-o -", "would write a video to the terminal");
    if (std::count(files_.begin(), files_.end(), nullptr) > 0) {
      throw BadInput("-o -", "is given twice");
    }
    files_.push_back(nullptr);
  }

  void allocate_batch(const Backend& backend) {
    batch_backend_ = &backend;
    source_ = uploaded_ = output_ = staging_ = {};
    const std::int64_t room = backend.is_host() ? host_batch_bytes : gpu_batch_bytes;
    constexpr std::int64_t most_frames = 4096;
    const std::int64_t frames = std::min(
        {room / from_.bytes(), footage_->most_frames().value_or(most_frames), most_frames});
    capacity_ = std::max(static_cast<int>(frames), 1);
    source_ = allocate_pinned<std::uint8_t>(backend, capacity_ * from_.bytes());
    if (!backend.is_host()) {
      uploaded_ = allocate<std::uint8_t>(backend, "nearfield::downscale::source", source_.size());
    }
    output_ =
        allocate<std::uint8_t>(backend, "nearfield::downscale::output", capacity_ * to_.bytes());
  }

  int read_batch(std::int64_t first) {
    int frames = 0;
    while (frames < capacity_ && footage_->read(first + frames, &source_[frames * from_.bytes()])) {
      ++frames;
    }
    return frames;
  }

  /// The smaller frames, in the host's memory.
  Bytes compute(int frames, Run& run) {
    const Backend& backend = run.backend;
    const Bytes output = output_.part(0, frames * to_.bytes());
    backend.poison(output.data(), output.bytes());
    run.findings.footprint.input += frames * from_.bytes();
    std::uint8_t* const source = backend.is_host() ? source_.data() : uploaded_.data();
    if (!backend.is_host()) {
      run.time(Phase::upload,
               [&] { backend.upload(source, source_.data(), frames * from_.bytes()); });
    }
    shrink_frames(run, {from_, to_, frames, source, output.data()});
    return run.download(output, staging_);
  }

  void write_batch(const Bytes& result, std::int64_t first, int frames) const {
    for (OutputFile* file : files_) {
      for (int i = 0; i < frames; ++i) {
        footage_->write(first + i, to_, &result[i * to_.bytes()], file);
      }
    }
  }

  void describe(std::int64_t frames, std::size_t variant, Findings& findings) const {
    using Pair = std::vector<std::int64_t>;
    findings.size = {{"frames", frames}, {"samples", frames * from_.samples()}};
    findings.settings = {{"input", name_},
                         {"from", Pair{from_.size.width, from_.size.height}},
                         {"to", Pair{to_.size.width, to_.size.height}}};
    findings.work = static_cast<double>(frames);
    findings.work_unit = "frames";
    findings.flops = findings.work * downscale_flops(variant, from_, to_);
    findings.bytes = findings.work * static_cast<double>(from_.bytes() + to_.bytes());
  }

  std::string name_;
  std::unique_ptr<Footage> footage_;
  FrameLayout from_, to_;
  std::vector<OutputFile*> files_;  // Null stands for standard output.
  int capacity_ = 0;                // frames in a batch
  const Backend* batch_backend_ = nullptr;
  Bytes source_, uploaded_, output_, staging_;
};

}  // namespace

Problem downscale_problem() {
  return {
      {"downscale",
       "Shrink a picture or a video by exact area weights",
       "ffmpeg -i in.mp4 -f yuv4mpegpipe - | nearfield downscale - -o - | ffmpeg -i - out.mp4",
       {{"IN", "", "A .png or .y4m file, - for a Y4M pipe, or a number of 1080p frames of noise",
         Option::required},
        {"-o", "FILE", "The result, in the input's format; - is a Y4M pipe", Option::repeated},
        {"--size", "WxH", "Default: 480 rows and the nearest even width"}}},
      {"IN"},
      {"-o"},
      downscale_variants(),
      [](const Setup& setup) { return std::make_unique<DownscaleJob>(setup); }};
}

}  // namespace nearfield::app
