// The tables that name no file: lights, sways and [keep].
#include <fmt/core.h>

#include "formats/artpack/entries.h"

namespace kiln::art {
namespace {

using Type = DocumentValue::Type;

constexpr TargetKey kObjectKey{.key = "object", .top_bytes = {1, 2}};

void RequireNumber(const Fields& fields, std::string_view key, const Interval& interval,
                   std::string_view example) {
  fields.Require("pack-value", key, example);
  fields.Number(key, interval);
}

Entry ReadLight(const Fields& fields, const std::string& table, Claims& claims) {
  Entry light = ReadEntry(fields, table, kObjectKey);
  const std::string where = fields.Choice("where", {"outdoors", "indoors", "both"});
  if (!where.empty() && where != "both") light.scope = {where};
  claims.Add(fields, light);
  RequireNumber(fields, "kelvin", {1000, 12'000}, "its colour temperature");
  RequireNumber(fields, "brightness", {0.1, 100'000}, "its lumens");
  RequireNumber(fields, "reach", {0.5, 60}, "the metres that it lights");
  fields.Numbers("offset", 3, {-FLT_MAX, FLT_MAX});
  fields.Number("size", {0, 2});
  fields.Number("haze", {0, 4});
  fields.Number("presence", kZeroToOne);
  fields.Number("gather", {0, 30});
  fields.Flag("shadows");
  fields.Choice("flicker", {"flame", "embers", "steady"});
  return light;
}

Entry ReadSway(const Fields& fields, const std::string& table, Claims& claims) {
  Entry sway = ReadEntry(fields, table, kObjectKey);
  claims.Add(fields, sway);
  RequireNumber(fields, "wind", {0, 2, /*excludes_min=*/true}, "1");
  return sway;
}

void CheckKeep(const Fields& keep) {
  keep.Flag("launchers");
  if (const DocumentValue* weenies = keep.Typed("weenies", Type::kArray, "a list of class ids")) {
    for (const DocumentValue& id : weenies->members) {
      if (id.type == Type::kWhole && id.number >= 1 && id.number <= UINT32_MAX) continue;
      keep.Refuse("pack-value", id,
                  fmt::format("weenies has {}; make it a whole number from 1", id.Describe()));
    }
  }
  keep.WarnOfUnreadKeys();
}

}  // namespace

std::vector<Entry> ReadSettingEntries(const Fields& root) {
  if (const std::optional<Fields> keep = root.Table("keep")) CheckKeep(*keep);
  return ReadEntries<Entry>(root, {{"light", ReadLight}, {"sway", ReadSway}});
}

}  // namespace kiln::art
