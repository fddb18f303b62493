#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <nearfield/miniapp/formats/picture/canvas.hpp>
#include <vector>

namespace nearfield::app {
namespace {

/// A path of the pen.
using Stroke = std::vector<Spot>;

/// Part of an ellipse. Angles are in degrees, anticlockwise from the right.
Stroke arc(Spot centre, Spot radii, double from, double to) {
  constexpr int steps = 24;
  Stroke stroke;
  for (int step = 0; step <= steps; ++step) {
    const double angle = mix(from, to, static_cast<double>(step) / steps) * radians_in_degree;
    stroke.push_back({centre.x + radii.x * std::cos(angle), centre.y + radii.y * std::sin(angle)});
  }
  return stroke;
}

Stroke ring(Spot centre, Spot radii) { return arc(centre, radii, 0, 360); }
Stroke straight(Spot from, Spot to) { return {from, to}; }
Stroke bent(std::initializer_list<Spot> corners) { return corners; }

/// One stroke after the other, without lifting the pen.
Stroke operator+(Stroke first, const Stroke& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// In units of which a digit is 10 high and a small letter 7, with y upwards from the baseline.
struct Glyph {
  double width;
  std::vector<Stroke> strokes;
};
constexpr double digit_units = 10;
constexpr double gap_units = 2.4;

const Glyph& glyph_of(char letter) {
  static const std::map<char, Glyph> glyphs{
      {' ', {2, {}}},
      {'.', {0.6, {ring({0.3, 0.3}, {0.25, 0.25})}}},
      {'-', {5, {straight({0, 4.5}, {5, 4.5})}}},
      {'+', {6, {straight({0, 4.5}, {6, 4.5}), straight({3, 1.5}, {3, 7.5})}}},
      {'=', {6, {straight({0, 3}, {6, 3}), straight({0, 6}, {6, 6})}}},
      {'0',
       {6,
        {arc({3, 6.4}, {3, 3.6}, 0, 180) + arc({3, 3.6}, {3, 3.6}, 180, 360) + bent({{6, 6.4}})}}},
      {'1', {4.4, {bent({{0.4, 8}, {3.2, 10}, {3.2, 0}})}}},
      {'2', {6, {arc({3, 7.3}, {2.8, 2.7}, 165, -38) + bent({{0.1, 0}, {6, 0}})}}},
      {'3', {6, {arc({2.9, 7.6}, {2.7, 2.4}, 155, -100), arc({2.9, 2.65}, {3, 2.65}, 100, -158)}}},
      {'4', {6.4, {bent({{4.8, 0}, {4.8, 10}, {0, 2.8}, {6.4, 2.8}})}}},
      {'5', {6, {bent({{5.4, 10}, {1, 10}}) + arc({2.8, 3.2}, {3.1, 3.2}, 138, -148)}}},
      {'6', {6, {ring({3, 3.1}, {3, 3.1}), arc({4.6, 3.6}, {4.6, 6.4}, 88, 185)}}},
      {'7', {6, {bent({{0, 10}, {6, 10}, {2, 0}})}}},
      {'8', {6, {ring({3, 7.7}, {2.6, 2.3}), ring({3, 2.7}, {3, 2.7})}}},
      {'9', {6, {ring({3, 6.9}, {3, 3.1}), arc({1.4, 6.4}, {4.6, 6.4}, -92, 5)}}},
      {'a', {6.2, {ring({3.1, 3.5}, {3.1, 3.5}), straight({6.2, 7}, {6.2, 0})}}},
      {'c', {5.4, {arc({3.2, 3.5}, {3.2, 3.5}, 45, 315)}}},
      {'d', {6.2, {ring({3.1, 3.5}, {3.1, 3.5}), straight({6.2, 10.4}, {6.2, 0})}}},
      {'e', {6.2, {bent({{0, 3.6}}) + arc({3.1, 3.5}, {3.1, 3.5}, 2, 322)}}},
      {'i', {0.4, {straight({0.2, 7}, {0.2, 0}), ring({0.2, 9.9}, {0.2, 0.2})}}},
      {'n',
       {5.6, {straight({0, 7}, {0, 0}), arc({2.8, 4.3}, {2.8, 2.7}, 180, 0) + bent({{5.6, 0}})}}},
      {'s',
       {4.8, {arc({2.4, 5.25}, {2.2, 1.75}, 25, 245) + arc({2.4, 1.8}, {2.4, 1.8}, 65, -158)}}},
      {'t',
       {3.7,
        {bent({{1.2, 9.2}}) + arc({3, 1.8}, {1.8, 1.8}, 180, 295), straight({-0.3, 7}, {3.6, 7})}}},
      {'x', {5.6, {straight({0, 7}, {5.6, 0}), straight({0, 0}, {5.6, 7})}}},
      {'y', {6, {straight({0, 7}, {3.1, 0}), bent({{6, 7}, {2.1, -2.3}, {1.4, -3}, {0.4, -3}})}}},
      {'z', {5.4, {bent({{0.2, 7}, {5.4, 7}, {0, 0}, {5.4, 0}})}}}};
  return glyphs.at(letter);
}

double distance_to(const Stroke& stroke, Spot spot) {
  double least_square = INFINITY;
  for (std::size_t end = 1; end < stroke.size(); ++end) {
    const Spot along{stroke[end].x - stroke[end - 1].x, stroke[end].y - stroke[end - 1].y};
    const Spot offset{spot.x - stroke[end - 1].x, spot.y - stroke[end - 1].y};
    const double square = along.x * along.x + along.y * along.y;
    const double share =
        square > 0 ? std::clamp((offset.x * along.x + offset.y * along.y) / square, 0.0, 1.0) : 0;
    const Spot gap{offset.x - share * along.x, offset.y - share * along.y};
    least_square = std::min(least_square, gap.x * gap.x + gap.y * gap.y);
  }
  return std::sqrt(least_square);
}

/// Paints each pixel once, by its distance from the nearest stroke, so that joints stay even.
void draw(Canvas& canvas, const std::vector<Stroke>& strokes, double width, const Colour& colour) {
  if (strokes.empty()) return;
  Spot low = strokes[0][0];
  Spot high = low;
  for (const Stroke& stroke : strokes) {
    for (const Spot& spot : stroke) {
      low = {std::min(low.x, spot.x), std::min(low.y, spot.y)};
      high = {std::max(high.x, spot.x), std::max(high.y, spot.y)};
    }
  }
  for (auto y = static_cast<int>(low.y - width); y <= high.y + width; ++y) {
    for (auto x = static_cast<int>(low.x - width); x <= high.x + width; ++x) {
      double distance = INFINITY;
      for (const Stroke& stroke : strokes) {
        distance = std::min(distance, distance_to(stroke, {x + 0.5, y + 0.5}));
      }
      canvas.paint(x, y, colour, line_coverage(distance, width));
    }
  }
}

}  // namespace

Canvas::Canvas(int width, int height) : image_{width, height, {}} {
  image_.pixels.assign(static_cast<std::size_t>(width) * height, {255, 255, 255});
}

void Canvas::paint(int x, int y, const Colour& colour, double opacity) {
  if (x < 0 || y < 0 || x >= image_.width || y >= image_.height) return;
  auto& pixel = image_.pixels[static_cast<std::size_t>(y) * image_.width + x];
  for (int channel = 0; channel < 3; ++channel) {
    pixel[channel] = static_cast<std::uint8_t>(
        std::lrint(mix<double>(pixel[channel], 255 * colour[channel], opacity)));
  }
}

void Canvas::line(Spot from, Spot to, double width, const Colour& colour) {
  draw(*this, {straight(from, to)}, width, colour);
}

void Canvas::text(std::string_view text, Spot left, double height, const Colour& colour) {
  const double unit = height / digit_units;
  for (const char letter : text) {
    Glyph glyph = glyph_of(letter);
    for (Stroke& stroke : glyph.strokes) {
      for (Spot& spot : stroke)
        spot = {left.x + spot.x * unit, left.y + height / 2 - spot.y * unit};
    }
    draw(*this, glyph.strokes, 1.15 * unit, colour);
    left.x += (glyph.width + gap_units) * unit;
  }
}

double Canvas::text_width(std::string_view text, double height) {
  double units = -gap_units;
  for (const char letter : text) units += glyph_of(letter).width + gap_units;
  return units * height / digit_units;
}

}  // namespace nearfield::app
