// Checks the JSON against the schema, and then the file's version and its lists of extensions.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "formats/bytes.h"
#include "formats/gltf/check/model_check.h"
#include "formats/gltf/check/schema.h"

namespace kiln::check {
namespace {

using Type = Property::Type;

JsonNode ArrayAt(JsonNode node, std::string_view path) {
  while (!path.empty()) node = node[TakeUntil('/', path)];
  return node;
}

class Walker {
 public:
  explicit Walker(const ModelCheck& check) : check_(check) {}

  void CheckObject(const JsonNode& object, std::string_view kind) const {
    const std::vector<std::string_view> keys = object.Keys();
    if (!object.IsObject()) return;
    const std::vector<Property>& properties = PropertiesOf(kind);
    const auto has = [&](std::string_view key) { return std::ranges::find(keys, key) != keys.end(); };
    const bool lists_name = std::ranges::count(properties, "name", &Property::name) > 0;
    size_t known = has("extras") + has("extensions") + (has("name") && !lists_name);
    for (const Property& property : properties) {
      if (!has(property.name)) {
        if (property.required) Lacks(object, property.name);
        continue;
      }
      ++known;
      const JsonNode value = object[property.name];
      property.is_list ? CheckList(value, property) : CheckValue(value, property);
      if (!property.needs.empty() && !has(property.needs)) {
        value.Error("missing-value",
                    fmt::format("it needs \"{}\" beside it; add that, or remove this", property.needs));
      }
    }
    if (has("name")) CheckValue(object["name"], {"name", Type::kText});
    if (has("extensions")) CheckExtensions(object["extensions"], kind);
    if (known < keys.size()) WarnOfUnknownKeys(object, kind);
  }

 private:
  static bool IsThere(const JsonNode& value) {
    if (!value) value.Error("wrong-type", "glTF allows no null; give a value, or leave it out");
    return static_cast<bool>(value);
  }

  void CheckExtensions(const JsonNode& extensions, std::string_view owner) const {
    if (!IsThere(extensions)) return;
    for (const std::string_view name : extensions.Keys()) {
      const JsonNode extension = extensions[name];
      if (!IsThere(extension)) continue;
      extension.Keys();
      if (!check_.Uses(name)) {
        extension.Error("bad-extension", "this extension is not declared; add it to \"extensionsUsed\"");
      } else if (IsKnownExtension(name)) {
        const std::string_view kind = KindOfExtension(name, owner);
        kind.empty() ? extension.Error("bad-extension", "this extension has no place here; remove it")
                     : CheckObject(extension, kind);
      }
    }
  }

  void CheckList(const JsonNode& list, const Property& property) const {
    const size_t count = IsThere(list) ? list.Count() : 0;
    if (!list.IsArray()) return;
    if (property.length > 0 && count != property.length) {
      list.Error("wrong-type", fmt::format("expected {} numbers, but found {}", property.length, count));
    } else if (count == 0) {
      list.Error("bad-value", "glTF allows no empty list; leave it out");
    }
    std::set<std::string> seen;
    for (size_t i = 0; i < count; ++i) {
      const JsonNode element = list.At(i);
      CheckValue(element, property);
      if (property.is_unique && !seen.insert(element.Dump()).second) {
        element.Error("bad-value", "this is already in the list; remove it");
      }
    }
  }

  void CheckValue(const JsonNode& value, const Property& property) const {
    if (!IsThere(value)) return;
    switch (property.type) {
      case Type::kText:
        return CheckChoice(value, value.Text(), property);
      case Type::kBool:
        return static_cast<void>(value.Bool(false));
      case Type::kNumber:
      case Type::kWhole:
        return CheckNumber(value, property);
      case Type::kIndex:
        return static_cast<void>(value.IndexInto(ArrayAt(check_.root, property.target)));
      case Type::kObject:
        return CheckObject(value, property.target);
      case Type::kIndexMap:
        for (const std::string_view key : value.Keys())
          CheckValue(value[key], {key, Type::kIndex, property.target});
        if (value.IsObject() && value.Keys().empty())
          value.Error("bad-value", "it names no attribute; add POSITION");
    }
  }

  static void CheckNumber(const JsonNode& value, const Property& property) {
    constexpr int64_t kExact = int64_t{1} << 53;
    if (property.type == Type::kWhole) {
      const std::optional<int64_t> whole = value.Integer(-kExact, kExact);
      if (!whole) return;
      if (!property.choices.empty()) CheckChoice(value, std::to_string(*whole), property);
    }
    const double number = value.Number(NAN, -INFINITY, INFINITY);
    if (!(number < property.min || number > property.max ||
          (property.excludes_min && number == property.min)))
      return;
    value.Error(
        "out-of-range",
        fmt::format("{} must be {} {}{}", number, property.excludes_min ? "above" : "at least", property.min,
                    std::isinf(property.max) ? "" : fmt::format(" and at most {}", property.max)));
  }

  static void CheckChoice(const JsonNode& value, std::string_view text, const Property& property) {
    const std::vector<std::string_view>& choices = property.choices;
    if (choices.empty() || std::ranges::count(choices, text) > 0) return;
    value.Warning(
        "bad-value",
        fmt::format("glTF itself has no {} \"{}\"; use one of {}", property.name, Printable(text, 60),
                    JoinNames(std::vector<std::string>(choices.begin(), choices.end()))));
  }

  const ModelCheck& check_;
};

std::optional<std::pair<int, int>> ReadVersion(const JsonNode& node) {
  if (!node.IsText()) return std::nullopt;
  const std::string_view text = node.Text();
  const char* end = text.data() + text.size();
  uint16_t major = 0;
  uint16_t minor = 0;
  const auto [dot, error] = std::from_chars(text.data(), end, major);
  if (error == std::errc() && dot + 1 < end && *dot == '.' &&
      std::from_chars(dot + 1, end, minor).ptr == end) {
    return std::pair(major, minor);
  }
  node.Error("bad-value", fmt::format("\"{}\" is not a version; write \"2.0\"", Printable(text, 60)));
  return std::nullopt;
}

void CheckVersion(const JsonNode& asset) {
  const auto version = ReadVersion(asset["version"]);
  const auto least = ReadVersion(asset["minVersion"]);
  if (version && version->first != 2) {
    asset["version"].Error("not-gltf",
                           fmt::format("this is glTF {}; export it as glTF 2.0", asset["version"].Text()));
  } else if (version && version->second > 0) {
    asset["version"].Warning("bad-value", "this version is newer than 2.0, whose rules were used");
  }
  if (version && least && least > version) {
    asset["minVersion"].Error("bad-value", "it is above the file's own version; remove it");
  }
}

void CheckExtensionLists(const ModelCheck& check) {
  std::set<std::string_view> required;
  for (const JsonNode& name : check.root["extensionsRequired"].Elements()) {
    required.insert(name.Text());
    if (!check.Uses(name.Text()))
      name.Error("bad-extension", "it is required but not used; add it to \"extensionsUsed\"");
  }
  for (const JsonNode& name : check.root["extensionsUsed"].Elements()) {
    if (name.Text() == "KHR_mesh_quantization" && !required.contains(name.Text())) {
      name.Error("bad-extension", "this extension cannot be optional; add it to \"extensionsRequired\"");
    }
  }
}

}  // namespace

void CheckStructure(const ModelCheck& check) {
  Walker(check).CheckObject(check.root, "glTF");
  CheckVersion(check.root["asset"]);
  CheckExtensionLists(check);
}

}  // namespace kiln::check
