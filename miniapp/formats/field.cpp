#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/formats/field.hpp>
#include <nearfield/miniapp/formats/npy.hpp>
#include <nearfield/miniapp/formats/picture/figure.hpp>
#include <nearfield/miniapp/formats/strings.hpp>
#include <type_traits>
#include <utility>

namespace nearfield::app {
namespace {

using detail::Grid;
using detail::Vec3d;
using detail::Vec3f;
using detail::Vec3i;

/// The longest that append_number() makes each type, with the separator after it.
constexpr std::uint64_t float_text_bytes = 16;
constexpr std::uint64_t double_text_bytes = 25;

template <class Triple>
std::string joined(const Triple& triple, std::string_view separator) {
  std::string text;
  append_triple(text, triple, separator);
  return text;
}

template <class Number>
std::string digits_of(Number value) {
  std::string text;
  append_number(text, value);
  return text;
}

/// Values as memory holds them, between a header and a footer.
template <class Value>
class RawWriter final : public Writer<Value> {
 public:
  RawWriter(Outputs& outputs, const std::string& path, const FieldInfo& field,
            const std::string& header, std::string footer = {})
      : file_(outputs.open(path, header.size() + field.samples() * sizeof(Value) + footer.size())),
        footer_(std::move(footer)) {
    file_.write(header);
  }

  void append(const Value* values, std::size_t count) override {
    file_.write(bytes_of(values, count));
  }
  void finish() override { file_.write(footer_); }

 private:
  OutputFile& file_;
  std::string footer_;
};

/// Vectors in Fortran order, where the last axis is the slowest: all x, then all y, then all z.
template <class Vector>
class PlanarWriter final : public Writer<Vector> {
 public:
  PlanarWriter(Outputs& outputs, const std::string& path, const FieldInfo& field,
               const std::string& header)
      : file_(outputs.open(path, header.size() + field.samples() * sizeof(Vector))),
        plane_bytes_(field.samples() * sizeof(Component)),
        offset_(header.size()) {
    if (lseek(file_.descriptor(), 0, SEEK_CUR) < 0) {
      throw BadInput(path, "vectors on a grid cannot be written to a pipe");
    }
    file_.write(header);
  }

  void append(const Vector* values, std::size_t count) override {
    constexpr std::size_t batch = 1 << 16;
    for (std::size_t first = 0; first < count; first += batch) {
      components_.resize(std::min(batch, count - first));
      const std::string_view bytes = bytes_of(components_.data(), components_.size());
      for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < components_.size(); ++i) {
          components_[i] = values[first + i][axis];
        }
        file_.write_at(offset_ + axis * plane_bytes_, bytes);
      }
      offset_ += bytes.size();
    }
  }

 private:
  using Component = decltype(Vector::x);

  OutputFile& file_;
  std::uint64_t plane_bytes_;
  std::uint64_t offset_;  // Of the next x.
  std::vector<Component> components_;
};

/// A line for each value, which starts with its point if the field has points.
class TextWriter final : public Writer<float> {
 public:
  TextWriter(Outputs& outputs, const std::string& path, const FieldInfo& field,
             const std::string& header)
      : points_(field.points),
        file_(outputs.open(path, header.size() + field.samples() * longest_line())) {
    file_.write(header);
  }

  void append(const float* values, std::size_t count) override {
    write_records(file_, count, [&](std::size_t i, std::string& text) {
      if (points_ != nullptr) {
        append_triple(text, (*points_)[done_ + i], ",");
        text += ',';
      }
      append_number(text, values[i]);
      text += '\n';
    });
    done_ += count;
  }

 private:
  std::uint64_t longest_line() const {
    return float_text_bytes + (points_ != nullptr ? 3 * double_text_bytes : 0);
  }

  const std::vector<Vec3d>* points_;
  OutputFile& file_;
  std::size_t done_ = 0;
};

class PictureWriter final : public Writer<float> {
 public:
  PictureWriter(Outputs& outputs, const std::string& path, const FieldInfo& field)
      : file_(outputs.open(path, usual_bytes)), is_signed_(field.is_signed), slices_(field.grid) {}

  void append(const float* values, std::size_t count) override { slices_.append(values, count); }
  void finish() override { write_png(draw_figure(slices_, is_signed_), file_); }

 private:
  static constexpr std::uint64_t usual_bytes = 1 << 20;

  OutputFile& file_;
  bool is_signed_;
  MiddleSlices slices_;
};

/// What a .npy cannot say for itself, as JSON. Its strings are words of our own.
std::string side_file(const FieldInfo& field) {
  std::string text = "{\n";
  const auto add = [&](const std::string& key, const std::string& value) {
    text += "  \"" + key + "\": " + value + ",\n";
  };
  add("schema", "1");
  if (field.points != nullptr) {
    add("shape", "[" + digits_of(field.samples()) + "]");
  } else {
    add("origin", "[" + joined(field.grid.origin, ", ") + "]");
    add("spacing", "[" + joined(field.grid.spacing, ", ") + "]");
    add("shape", "[" + joined(field.grid.shape, ", ") + "]");
    add("centering", '"' + field.centering + '"');
  }
  add("signed", field.is_signed ? "true" : "false");
  add("band", field.band && std::isfinite(*field.band) ? digits_of(*field.band) : "null");
  add("to", '"' + field.to + '"');
  return text.substr(0, text.size() - 2) + "\n}\n";
}

/// VTK's XML image, with the samples as point data in one raw block.
WriterPtr<float> open_vti(Outputs& outputs, const std::string& path, const FieldInfo& field) {
  const Grid& grid = field.grid;
  const std::string extent = "0 " + joined(grid.shape - Vec3i{1, 1, 1}, " 0 ");
  std::string header = R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <ImageData WholeExtent=")";
  header += extent + R"(" Origin=")" + joined(grid.origin, " ");
  header += R"(" Spacing=")" + joined(grid.spacing, " ") + "\">\n";
  header += R"(    <Piece Extent=")" + extent + R"(">
      <PointData Scalars="distance">
        <DataArray type="Float32" Name="distance" format="appended" offset="0"/>
      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)";
  const std::uint64_t block_bytes = field.samples() * sizeof(float);
  header += bytes_of(&block_bytes);
  return std::make_unique<RawWriter<float>>(outputs, path, field, header,
                                            "\n  </AppendedData>\n</VTKFile>\n");
}

WriterPtr<float> open_nrrd(Outputs& outputs, const std::string& path, const FieldInfo& field) {
  const Grid& grid = field.grid;
  std::string header = "NRRD0004\ntype: float\ndimension: 3\nspace dimension: 3\n";
  header += "sizes: " + joined(grid.shape, " ") + "\nspace directions:";
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d step{};
    step[axis] = grid.spacing[axis];
    header += " (" + joined(step, ",") + ")";
  }
  // The origin is the first sample's own place under either centering.
  header += "\nspace origin: (" + joined(grid.origin, ",") + ")\n";
  header += "centers: " + field.centering + " " + field.centering + " " + field.centering + "\n";
  header += "kinds: domain domain domain\nendian: little\nencoding: raw\n\n";
  return std::make_unique<RawWriter<float>>(outputs, path, field, header);
}

/// SDFGen's text: the shape, the origin, one spacing, and then the values.
WriterPtr<float> open_sdf(Outputs& outputs, const std::string& path, const FieldInfo& field) {
  const Grid& grid = field.grid;
  // An axis with one sample has no step, and steps fitted to a box may differ by rounding.
  std::optional<double> step;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.shape[axis] == 1) continue;
    if (!step) step = grid.spacing[axis];
    if (std::abs(grid.spacing[axis] - *step) > 1e-8 * *step) {
      throw BadInput(path, ".sdf needs cubic cells, but the spacing is " +
                               joined(grid.spacing, ", ") +
                               "; use --spacing, or write .npy, .vti or .nrrd");
    }
  }
  const std::string header = joined(grid.shape, " ") + "\n" + joined(grid.origin, " ") + "\n" +
                             digits_of(step.value_or(grid.spacing.x)) + "\n";
  return std::make_unique<TextWriter>(outputs, path, field, header);
}

}  // namespace

WriterPtr<float> open_field(Outputs& outputs, const std::string& path, const FieldInfo& field) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") {
    WriterPtr<float> writer = open_npy<float>(outputs, path, field);
    outputs.open(path + ".json").write(side_file(field));
    return writer;
  }
  if (field.points != nullptr) {
    if (extension != ".csv") throw BadInput(path, "distances at --points go in a .npy or a .csv");
    return std::make_unique<TextWriter>(outputs, path, field, "x,y,z,distance\n");
  }
  if (extension == ".vti") return open_vti(outputs, path, field);
  if (extension == ".nrrd") return open_nrrd(outputs, path, field);
  if (extension == ".sdf") return open_sdf(outputs, path, field);
  if (extension == ".png") return std::make_unique<PictureWriter>(outputs, path, field);
  throw BadInput(path, std::string("a grid goes in a .npy, .vti, .nrrd, .sdf or .png") +
                           (extension == ".csv" ? "; .csv is for --points" : ""));
}

template <class Value>
WriterPtr<Value> open_npy(Outputs& outputs, const std::string& path, const FieldInfo& field) {
  if (extension_of(path) != ".npy") throw BadInput(path, "this output's name must end in .npy");
  constexpr bool is_vector = !std::is_arithmetic_v<Value>;
  NpyLayout layout;
  layout.type = {std::is_integral_v<Value> ? Scalar::Kind::signed_integer : Scalar::Kind::real,
                 sizeof(Value) / (is_vector ? 3 : 1)};
  if (field.points != nullptr) {
    layout.shape = {field.samples()};
  } else {
    layout.shape = {field.grid.shape.x, field.grid.shape.y, field.grid.shape.z};
    layout.fortran_order = true;
  }
  if constexpr (is_vector) {
    layout.shape.push_back(3);
    if (layout.fortran_order) {
      return std::make_unique<PlanarWriter<Value>>(outputs, path, field, npy_header(layout));
    }
  }
  return std::make_unique<RawWriter<Value>>(outputs, path, field, npy_header(layout));
}

template WriterPtr<std::int64_t> open_npy(Outputs&, const std::string&, const FieldInfo&);
template WriterPtr<Vec3d> open_npy(Outputs&, const std::string&, const FieldInfo&);
template WriterPtr<Vec3f> open_npy(Outputs&, const std::string&, const FieldInfo&);

}  // namespace nearfield::app
