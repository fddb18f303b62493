#include <algorithm>
#include <array>
#include <cmath>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/formats/table.hpp>
#include <nearfield/miniapp/formats/table_row.hpp>
#include <nearfield/miniapp/formats/text_cursor.hpp>
#include <nearfield/miniapp/formats/threads.hpp>
#include <optional>

namespace nearfield::app {
namespace {

using detail::Vec3d;

constexpr std::size_t axes = 3;
constexpr std::string_view axis_names = "xyz";
using Columns = std::array<std::size_t, axes>;

struct Layout {
  char separator = any_blanks;
  const char* first_row = nullptr;
  Cells header;  // Empty if there is none.
  Columns columns{};
  std::size_t width = 0;
  std::optional<double> declared_rows;
};

std::optional<double> number_in(std::string_view cell) { return NumberParser().parse(cell); }

std::vector<std::size_t> numeric_columns(const Cells& cells) {
  std::vector<std::size_t> columns;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    if (number_in(cells[c])) columns.push_back(c);
  }
  return columns;
}

bool has_only_numbers(const Cells& cells) {
  return std::all_of(cells.begin(), cells.end(),
                     [](std::string_view cell) { return cell.empty() || number_in(cell); });
}

Cells cells_of(std::string_view text, char separator) {
  Cells cells;
  take_row(text, separator, cells);
  return cells;
}

/// How well `title` names `axis`: 3 for "X" or "x (mm)", 2 for "x_m", 1 for "pos.x" or "Points:0".
int name_score(std::string_view title, std::size_t axis) {
  const std::string name = lower_case(trimmed(title.substr(0, title.find_first_of("(["))));
  const std::string digit = std::to_string(axis);
  if (name == "points:" + digit || name == "points_" + digit) return 1;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool stands_alone = (at == 0 || !is_letter(name[at - 1])) &&
                              (at + 1 == name.size() || !is_letter(name[at + 1]));
    if (name[at] == axis_names[axis] && stands_alone) return name.size() == 1 ? 3 : at == 0 ? 2 : 1;
  }
  return 0;
}

/// The columns that `titles` names x, y and z, if each has one best name.
std::optional<Columns> named_columns(const Cells& titles) {
  Columns columns{};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    std::vector<int> scores;
    for (const std::string_view title : titles) scores.push_back(name_score(title, axis));
    const auto best = std::max_element(scores.begin(), scores.end());
    if (best == scores.end() || *best == 0 || std::count(best, scores.end(), *best) > 1) return {};
    columns[axis] = best - scores.begin();
    if (std::count(columns.begin(), columns.begin() + axis, columns[axis]) > 0) return {};
  }
  return columns;
}

/// A row as a header. NumPy and CloudCompare write theirs as comments.
Cells titles_of(std::string_view row, char separator) {
  row.remove_prefix(std::min(row.size(), row.find_first_not_of("#/% ")));
  Cells titles = cells_of(row, separator);
  if (separator == any_blanks) {
    const auto is_unit = [](std::string_view t) { return t.find_first_of("([") == 0; };
    titles.erase(std::remove_if(titles.begin(), titles.end(), is_unit), titles.end());
  }
  return titles;
}

class LayoutFinder {
 public:
  LayoutFinder(const InputFile& file, const Warn& warn) : file_(file), warn_(warn) {
    find_first_row();
    if (!use_header()) {
      check_preamble();
      choose_unnamed_columns();
    }
  }

  Layout layout;

 private:
  /// The first row with three numbers, and the separator that reveals them. Blanks come last, so
  /// that "1, 2, 3" is split at its commas; "1,5 2,5 3,5" has only two numbers between commas.
  void find_first_row() {
    constexpr std::size_t longest_preamble = 1000;
    for (std::string_view text = file_.bytes(); !text.empty();) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      for (const char separator : {';', '\t', '|', ',', any_blanks}) {
        first_ = cells_of(line, separator);
        if (is_comment(line) || numeric_columns(first_).size() < axes) continue;
        // A sentence may hold three numbers too.
        if (separator == any_blanks && 2 * numeric_columns(first_).size() < first_.size()) continue;
        layout.separator = separator;
        layout.first_row = line.data();
        first_ = cells_of(text, separator);
        layout.width = first_.size();
        return;
      }
      if (!trimmed(line).empty()) preamble_.push_back(line);
      if (preamble_.size() > longest_preamble && !is_comment(line)) break;
      text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    if (preamble_.empty()) throw BadInput(file_.path(), "the file has no points");
    file_.fail(preamble_.back().data(),
               expected("three numbers in a row", preamble_.back()) + ", and none above it has");
  }

  /// Looks above the first row for one that names x, y and z. All above that is title.
  bool use_header() {
    for (std::size_t row = preamble_.size(); row-- > 0;) {
      const Cells titles = titles_of(preamble_[row], layout.separator);
      const std::optional<Columns> columns = named_columns(titles);
      if (!columns) continue;
      // A sentence about x, y and z is no header.
      const bool may_be_prose = layout.separator == any_blanks || is_comment(preamble_[row]);
      if (may_be_prose && titles.size() != first_.size()) continue;
      layout.header = titles;
      layout.columns = *columns;
      layout.width = titles.size();
      preamble_.erase(preamble_.begin(), preamble_.begin() + static_cast<std::ptrdiff_t>(row) + 1);
      check_preamble();
      return true;
    }
    return false;
  }

  /// A first point with a slip in it must not pass for a title.
  void check_preamble() {
    const std::size_t first_number = numeric_columns(first_).front();
    for (const std::string_view line : preamble_) {
      if (is_comment(line)) continue;
      const Cells cells = cells_of(line, layout.separator);
      const std::vector<std::size_t> numbers = numeric_columns(cells);
      if (cells.size() == 1 && numbers.size() == 1) {
        layout.declared_rows = number_in(cells[0]);
      } else if (!numbers.empty() &&
                 (numbers[0] == first_number || 2 * numbers.size() > cells.size())) {
        file_.fail(line.data(), expected("three numbers", trimmed(line)));
      }
    }
  }

  void choose_unnamed_columns() {
    std::string_view rest = file_.from(layout.first_row);
    Cells second;
    take_row(rest, layout.separator, second);
    do {
      take_row(rest, layout.separator, second);
    } while (second.empty() && !rest.empty());

    // pandas names columns 0, 1 and 2, and leaves the title of its row numbers empty.
    if (first_ == Cells{"", "0", "1", "2"} && !second.empty() && !second[0].empty()) {
      layout.columns = {1, 2, 3};
      rest = file_.from(layout.first_row);
      take_row(rest, layout.separator, layout.header);
      return;
    }
    if (first_ == Cells{"0", "1", "2"} && !second.empty() && contains(second[0], ".")) {
      warn_(file_.place(layout.first_row) +
            ": read 0, 1, 2 as a point; if these are the columns' names, make them x, y, z");
    }

    // Tabs that only line up numbers may be doubled, or mixed with spaces.
    if (layout.separator == '\t' && has_only_numbers(first_)) {
      layout.separator = any_blanks;
      first_ = cells_of(file_.from(layout.first_row), any_blanks);
      layout.width = first_.size();
    }
    const std::vector<std::size_t> numbers = numeric_columns(first_);
    if (numbers.size() != axes) check_extra_columns(numbers, second);
    std::copy_n(numbers.begin(), axes, layout.columns.begin());
    // A column of notes may be empty in the first row.
    if (layout.separator != any_blanks && !preamble_.empty()) {
      layout.width = std::max(layout.width, cells_of(preamble_.back(), layout.separator).size());
    }
  }

  /// Scanners put normals and colours after x, y and z. A spreadsheet may put anything anywhere.
  void check_extra_columns(const std::vector<std::size_t>& numbers, const Cells& second) const {
    const std::string found = "the row has " + std::to_string(numbers.size()) + " numbers";
    const std::size_t lead = numbers.empty() ? 0 : numbers[0];
    const auto is_whole = [&](const Cells& row) {
      return lead < row.size() && std::all_of(row[lead].begin(), row[lead].end(), is_digit);
    };
    const bool may_number_rows =
        is_whole(first_) && is_whole(second) && first_[lead] != second[lead];
    if (numbers.size() < axes || layout.separator != any_blanks ||
        input_extension(file_.path()) == ".csv" ||
        (may_number_rows && numbers.size() % axes != 0)) {
      file_.fail(layout.first_row, found + "; add a header that names the columns x, y and z");
    }
    warn_(file_.place(layout.first_row) + ": " + found + "; took the first three as x, y and z");
  }

  const InputFile& file_;
  const Warn& warn_;
  std::vector<std::string_view> preamble_;  // The lines above the first row.
  Cells first_;
};

struct Piece {
  std::vector<Vec3d> points;
  NumberParser numbers;
};

Piece read_piece(const InputFile& file, std::string_view text, const Layout& layout) {
  Piece piece;
  for (Cells cells; !text.empty();) {
    const char* row = text.data();
    take_row(text, layout.separator, cells);
    if (cells.empty() || cells == layout.header) continue;
    // Between blanks an empty cell cannot be seen, and would shift its neighbours.
    if (cells.size() > layout.width ||
        (layout.separator == any_blanks && cells.size() < layout.width)) {
      file.fail(row, "the row has " + std::to_string(cells.size()) + " cells, but the table has " +
                         std::to_string(layout.width) + " columns");
    }
    Vec3d point{};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const std::size_t column = layout.columns[axis];
      const std::string_view cell = column < cells.size() ? cells[column] : std::string_view();
      const std::optional<double> value = piece.numbers.parse(cell);
      if (!value || !std::isfinite(*value)) {
        file.fail(row, std::string(1, axis_names[axis]) + " (column " + std::to_string(column + 1) +
                           ") is " + (cell.empty() ? "empty" : excerpt(cell)) +
                           ", not a finite number");
      }
      point[static_cast<int>(axis)] = *value;
    }
    piece.points.push_back(point);
  }
  return piece;
}

}  // namespace

std::vector<Vec3d> read_table(const InputFile& file, const Warn& warn) {
  const Layout layout = LayoutFinder(file, warn).layout;
  const std::string_view body = file.from(layout.first_row);
  // A quoted cell may hold a line end, and only reading from the top can tell.
  const std::vector<std::string_view> texts =
      contains(body, "\"") ? std::vector{body} : cut_into_pieces(body);
  std::vector<Piece> pieces(texts.size());
  run_tasks(texts.size(), [&](std::size_t p) { pieces[p] = read_piece(file, texts[p], layout); });

  NumberParser numbers;
  // Spreadsheets separate with semicolons just where the comma is the decimal mark.
  if (layout.separator == ';' && !contains(body, ".")) numbers.trust_commas();
  std::size_t count = 0;
  for (const Piece& piece : pieces) {
    numbers.merge(piece.numbers);
    count += piece.points.size();
  }
  numbers.check(file);
  if (layout.declared_rows && *layout.declared_rows != static_cast<double>(count)) {
    file.fail(layout.first_row,
              "a lone number above this row must count the points, and there are " +
                  std::to_string(count));
  }

  std::vector<Vec3d> points;
  points.reserve(count);
  for (Piece& piece : pieces) {
    const std::vector<Vec3d> part = std::move(piece.points);  // Freed as we go.
    points.insert(points.end(), part.begin(), part.end());
  }
  return points;
}

}  // namespace nearfield::app
