#include "miniapp/bench/suite.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "formats/io/json_field.hpp"
#include "generated/built_in_suites.hpp"
#include "miniapp/problems/common/arrays.hpp"
#include "miniapp/problems/common/test_mesh.hpp"
#include "miniapp/problems/roofs/problem.hpp"

namespace nearfield::app {
namespace {

constexpr std::size_t most_cases = 10'000;
constexpr double default_budget = 1;

std::vector<Case> roof_cases() {
  static const Problem roofs = roofs_problem();
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, const std::vector<std::string>& variants,
                       double budget) -> Case& {
    Case added{&roofs, "roofs " + name, {}, {}, {budget, budget}};
    for (const std::string& variant : variants) {
      added.variants.push_back(rows_named(roofs, {"", variant}).front());
    }
    return cases.emplace_back(added);
  };
  add("memory", {"copy", "fill", "strided"}, 0.7);
  for (const std::string size : {"256KiB", "1MiB", "4MiB", "16MiB", "64MiB"}) {
    add("caches " + size, {"copy", "fill", "strided"}, 0.1).words = {size};
  }
  for (const std::string precision : {"float", "double"}) {
    add(precision, {"multiply-add"}, 0.3).words = {"--precision", precision};
  }
  add("launch", {"launch"}, 0.1);
  for (const std::string size : {"8B", "256B", "8KiB", "256KiB", "8MiB", "256MiB"}) {
    Case& transfer = add("transfer " + size, {"upload", "download"}, 0.2);
    transfer.words = {size};
    transfer.backends = {"cuda", "hip"};
  }
  return cases;
}

/// "mesh" for MESH, "in-place" for --in-place.
std::string key_of(const Option& option) {
  return lower_case(option.name.substr(option.name.find_first_not_of('-')));
}

bool is_among(const std::string& name, const std::vector<std::string>& names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

Value name_in(const JsonField& field) { return {field.place(), field.text()}; }

/// The values of a list, or the one value that stands in its place.
std::vector<JsonField> values_of(const JsonField& field) {
  if (!field.is_list()) return {field};
  std::vector<JsonField> values = field.list();
  if (values.empty()) field.refuse("is an empty list");
  return values;
}

class SuiteReader {
 public:
  SuiteReader(const JsonField& file, std::filesystem::path folder,
              const std::vector<Problem>& problems)
      : file_(file), folder_(std::move(folder)), problems_(problems) {}

  std::vector<Case> cases() const {
    file_.allow_only({"cases", "budget", "longest", "roofs"});
    std::vector<Case> cases;
    if (const auto roofs = file_.find("roofs"); !roofs || roofs->flag()) cases = roof_cases();
    for (const JsonField& entry : file_["cases"].list()) {
      for (const Case& one : sweep_of(entry, most_cases - cases.size())) cases.push_back(one);
    }
    if (cases.empty()) file_.refuse("has neither cases nor roofs");
    return cases;
  }

 private:
  /// A case for each combination of the entry's values.
  std::vector<Case> sweep_of(const JsonField& entry, std::size_t room) const {
    const Problem& problem = problem_of(entry);
    std::vector<Option> options;
    std::vector<std::string> keys{"problem", "variant", "backend", "budget", "longest"};
    for (const Option& option : problem.usage.options) {
      if (is_among(option.name, problem.outputs)) continue;
      options.push_back(option);
      keys.push_back(key_of(option));
    }
    entry.allow_only(keys);

    std::vector<Case> cases{{&problem,
                             problem.usage.name,
                             {},
                             variants_of(entry, problem),
                             limits_of(entry),
                             backends_of(entry)}};
    for (const Option& option : options) {
      if (option.count != Option::required && !entry.find(key_of(option))) continue;
      const JsonField field = entry[key_of(option)];
      const std::vector<JsonField> values = values_of(field);
      if (cases.size() * values.size() > room) {
        field.refuse(fmt::format("takes the suite beyond {} cases", count_text(most_cases)));
      }
      cases = combine(cases, option, values);
    }
    return cases;
  }

  std::vector<Case> combine(const std::vector<Case>& cases, const Option& option,
                            const std::vector<JsonField>& values) const {
    std::vector<Case> combined;
    std::set<std::string> names;
    for (const Case& partial : cases) {
      for (const JsonField& value : values) {
        Case& added = combined.emplace_back(partial);
        add_argument(option, value, added);
        if (names.insert(added.name).second) continue;
        value.refuse(R"(is there twice. A list is a sweep: write one shape as "64,64,32")");
      }
    }
    return combined;
  }

  void add_argument(const Option& option, const JsonField& value, Case& one) const {
    if (option.is_switch()) {
      if (!value.flag()) return;
      one.name += " " + option.name;
      one.words.push_back(option.name);
      return;
    }
    std::string word = value.word();
    if (word.empty()) value.refuse("is empty");
    one.name += fmt::format(" {}{}", option.is_positional() ? "" : option.name + " ", word);
    const bool is_generated = is_size({option.name, word}) || TestMesh::is_named_by(word);
    if (is_among(option.name, one.problem->inputs) && !is_generated) {
      word = one.files.emplace_back((folder_ / word).string());
      if (word[0] == '-') word.insert(0, "./");  // It would pass for an option.
      std::error_code ignored;
      if (!std::filesystem::is_regular_file(word, ignored)) {
        value.refuse(fmt::format("names {}, which is not a file", word));
      }
    }
    one.words.push_back(option.is_positional() ? word : option.name + "=" + word);
  }

  const Problem& problem_of(const JsonField& entry) const {
    std::vector<std::string> names;
    for (const Problem& problem : problems_) names.push_back(problem.usage.name);
    return problems_[name_in(entry["problem"]).choice(names)];
  }

  static std::vector<std::size_t> variants_of(const JsonField& entry, const Problem& problem) {
    const auto field = entry.find("variant");
    if (!field) return rows_named(problem, {"", "all"});
    std::set<std::size_t> rows;
    for (const JsonField& value : values_of(*field)) {
      for (const std::size_t row : rows_named(problem, name_in(value))) rows.insert(row);
    }
    return {rows.begin(), rows.end()};
  }

  /// A suite serves every build, so it may name a backend that this one lacks.
  static std::vector<std::string> backends_of(const JsonField& entry) {
    const std::vector<std::string> known{"serial", "openmp", "cuda", "hip"};
    std::vector<std::string> named;
    if (const auto field = entry.find("backend")) {
      for (const JsonField& value : values_of(*field)) {
        named.push_back(known[name_in(value).choice(known)]);
      }
    }
    return named;
  }

  TimeLimits limits_of(const JsonField& entry) const {
    const auto seconds = [&](const std::string& key, double fallback) {
      if (const auto for_all = file_.find(key)) fallback = for_all->positive();
      const auto own = entry.find(key);
      return own ? own->positive() : fallback;
    };
    const double budget = seconds("budget", default_budget);
    return {budget, seconds("longest", budget)};
  }

  const JsonField& file_;
  std::filesystem::path folder_;
  const std::vector<Problem>& problems_;
};

std::string suite_text(const std::string& name) {
  if (lower_case(name) == "quick") return quick_suite;
  if (lower_case(name) == "full") return full_suite;
  std::error_code ignored;
  if (!std::filesystem::exists(name, ignored)) {
    Value("--suite", name).refuse("is neither quick, full nor a file");
  }
  return std::string(InputFile(name).as_text().bytes());
}

}  // namespace

Suite read_suite(const std::string& name, const std::vector<Problem>& problems) {
  const std::filesystem::path path(name);
  const StrictJson json = parse_json(suite_text(name), name);
  const JsonField file(json, name);
  Suite suite{path.stem().string(), SuiteReader(file, path.parent_path(), problems).cases()};
  // A bench writes no output. But raytrace opens output.png if given no -o, which a read-only
  // folder would refuse.
  for (Case& one : suite.cases) {
    if (one.problem->usage.name == "raytrace") one.words.emplace_back("-o/dev/null");
  }
  return suite;
}

}  // namespace nearfield::app
