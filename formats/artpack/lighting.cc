#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/artpack/fields.h"

namespace kiln::art {
namespace {

using Type = DocumentValue::Type;

struct Range {
  std::string_view key;
  double min;
  double max;
};

constexpr Range kRanges[] = {
    {"sun", 0, 100},       {"sky", 0, 100},       {"tint", 0, 1},          {"fog_density", 0.001, 100},
    {"night_floor", 0, 1}, {"exposure", -16, 16}, {"foliage_hue", 0, 360}, {"foliage_pull", 0, 1}};

std::string AsText(const DocumentValue& value) {
  if (value.type != Type::kArray) return value.Describe();
  std::vector<std::string> members;
  members.reserve(value.members.size());
  for (const DocumentValue& member : value.members) members.push_back(AsText(member));
  return '[' + JoinNames(members) + ']';
}

void CheckColor(const Fields& fields, const DocumentValue& value) {
  const auto is_level = [](const DocumentValue& part) {
    return part.type == Type::kWhole && Interval{0, 255}.Contains(part);
  };
  if (value.type != Type::kArray || value.members.size() != 3 ||
      !std::ranges::all_of(value.members, is_level)) {
    fields.Refuse("pack-lighting", value,
                  fmt::format("fog_color is {}; make it three whole numbers from 0 to 255", AsText(value)));
  }
}

void CheckAmount(const Fields& fields, const DocumentValue& value, const Range& range) {
  const Interval amounts{range.min, range.max};
  const std::string wanted = fmt::format("a number from {} to {}", range.min, range.max);
  if (value.type != Type::kArray || value.members.empty()) {
    if (amounts.Contains(value)) return;
    return fields.Refuse(
        "pack-lighting", value,
        fmt::format("{} is {}; make it {}, or [[time, value], ...]", range.key, AsText(value), wanted));
  }
  for (const DocumentValue& point : value.members) {
    if (point.type == Type::kArray && point.members.size() == 2 && kZeroToOne.Contains(point.members[0]) &&
        amounts.Contains(point.members[1])) {
      continue;
    }
    fields.Refuse("pack-lighting", point,
                  fmt::format("{} has the point {}; make it a time of day from 0 to 1, and {}", range.key,
                              AsText(point), wanted));
  }
}

void ReadLook(const Fields& fields, const std::string& day, Lighting& lighting) {
  std::vector<std::string_view> known(kDays.begin(), kDays.end());
  known.emplace_back("fog_color");
  for (const Range& range : kRanges) known.push_back(range.key);
  // This walks the members itself, so it must tell the schema what it accepts.
  for (const Range& range : kRanges) fields.node()[range.key].Trace({"curve", range.min, range.max});
  fields.node()["fog_color"].Trace({"array", 3, 3});
  fields.node().Trace({"closed"});
  for (const DocumentValue& value : fields.table().members) {
    const Range* range = std::ranges::find(kRanges, value.key, &Range::key);
    if (range != std::end(kRanges) || value.key == "fog_color") {
      range != std::end(kRanges) ? CheckAmount(fields, value, *range) : CheckColor(fields, value);
      lighting[std::string(value.key)][day] = AsText(value);
    } else if (std::ranges::find(kDays, value.key) == kDays.end()) {
      fields.Refuse("pack-lighting", value,
                    fmt::format(R"(lighting has no key "{}"; the nearest is "{}")", Printable(value.key, 60),
                                NearestName(value.key.substr(0, 60), known)));
    } else if (day.empty() && value.type == Type::kObject) {
      ReadLook(*fields.Table(value.key), std::string(value.key), lighting);
    } else {
      fields.Refuse(
          "pack-lighting", value,
          fmt::format("a kind of day is a table straight within lighting; write [lighting.{}]", value.key));
    }
  }
}

}  // namespace

Lighting ReadLighting(const Fields& root) {
  Lighting lighting;
  if (const std::optional<Fields> table = root.Table("lighting")) ReadLook(*table, "", lighting);
  return lighting;
}

}  // namespace kiln::art
