#include "formats/tiled/element.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "formats/document/json.h"
#include "formats/document/text_encoding.h"
#include "formats/document/xml.h"
#include "formats/tiled/limits.h"

namespace kiln::tiled {
namespace {

void ReportTooManyElements(const std::string& file, Problems& problems) {
  problems.Error("too-large", {file},
                 fmt::format("it has over {} layers, objects, tiles and properties; split it", kMaxElements));
}

// Builds the tree from XML's elements, which arrive as they close.
class XmlTreeBuilder {
 public:
  explicit XmlTreeBuilder(const std::string& file) : file_(file) {}

  absl::Status Close(std::span<const XmlElement> path) {
    const XmlElement& xml = path.back();
    open_.resize(path.size() + 1);
    Element element = std::move(open_.back());
    open_.pop_back();
    Element& parent = open_.back();
    const std::string_view parent_name = path.size() > 1 ? path[path.size() - 2].name : std::string_view();
    if (xml.name == "tile" && (parent_name == "data" || parent_name == "chunk")) {
      if (!parent.text.empty()) parent.text += ',';
      parent.text += xml.attributes.contains("gid") ? xml.Attribute("gid") : "0";
    } else if (xml.name == "properties") {
      std::ranges::move(element.children, std::back_inserter(parent.children));
    } else {
      parent.children.push_back({xml.name,
                                 xml.attributes,
                                 element.text + xml.text,
                                 std::move(element.children),
                                 {file_, fmt::format("line {}", xml.line)}});
      ++count_;
    }
    return is_full() ? absl::ResourceExhaustedError("") : absl::OkStatus();
  }

  bool is_full() const { return count_ > kMaxElements; }
  Element TakeRoot() { return open_[0].children.empty() ? Element() : std::move(open_[0].children[0]); }

 private:
  const std::string& file_;
  // The document, and then what each open element has gathered so far.
  std::vector<Element> open_{1};
  int count_ = 0;
};

std::optional<Element> ParseXmlElements(std::string_view text, const std::string& file, Problems& problems) {
  XmlTreeBuilder builder(file);
  const absl::Status status = VisitXml(
      text, [&](std::span<const XmlElement> path) { return builder.Close(path); }, XmlEncoding::kUnicode);
  if (status.ok()) return builder.TakeRoot();
  if (builder.is_full()) {
    ReportTooManyElements(file, problems);
  } else {
    const std::string message = MessageOf(status);
    const size_t colon = message.find(": ");
    problems.Error("bad-data", {file, message.substr(0, colon)},
                   "this is not valid XML in UTF-8" + message.substr(colon));
  }
  return std::nullopt;
}

class JsonTreeBuilder {
 public:
  Element Convert(const JsonNode& node, std::string name) {
    Element element{.name = std::move(name), .place = node.place()};
    if (++count_ > kMaxElements) return element;
    for (const JsonNode& member : node.Members()) AddMember(member, element);
    if (element.name == "layer" && element.Text("type") != "tilelayer") {
      const std::string type = element.Text("type");
      element.name = type == "group" || type == "objectgroup" || type == "imagelayer" ? type : "";
    }
    return element;
  }

  bool is_full() const { return count_ > kMaxElements; }

 private:
  static std::string TextOf(const JsonNode& node) {
    return node.IsText() ? std::string(node.Text()) : node.Dump();
  }

  // A layer has too many cells to make a JsonNode of each.
  static std::string CellsOf(const JsonNode& data) {
    if (!data.IsArray()) return std::string(data.Text());
    std::string text;
    for (const DocumentValue& gid : data.value()->members) {
      if (!text.empty()) text += ',';
      text += gid.IsNumber() ? fmt::format("{}", gid.number) : "?";
    }
    return text;
  }

  static std::string PointsOf(const JsonNode& list) {
    std::string text;
    for (const JsonNode& point : list.Elements())
      text += fmt::format("{},{} ", point["x"].Required().Number(0), point["y"].Required().Number(0));
    return text;
  }

  void AddMember(const JsonNode& member, Element& element) {
    const std::string key(member.key());
    if (key == "data") {
      element.text = CellsOf(member);
    } else if (key == "polygon" || key == "polyline") {
      element.children.push_back(
          {.name = key, .attributes = {{"points", PointsOf(member)}}, .place = member.place()});
    } else if (member.IsObject() && (key == "value" || key == "properties")) {
      AddNamedValues(member, element);
    } else if (member.IsObject()) {
      element.children.push_back(Convert(member, key));
    } else if (kListed.contains(key)) {
      for (size_t i = 0, count = member.Count(); i < count && !is_full(); ++i)
        element.children.push_back(Convert(member.At(i), kListed.at(key)));
    } else if (member) {
      element.attributes[key] = TextOf(member);
    }
  }

  // Adds the members of a class, or the properties of a file from before Tiled 1.2.
  void AddNamedValues(const JsonNode& values, Element& owner) {
    for (const JsonNode& value : values.Members()) {
      if (++count_ > kMaxElements) return;
      Element& property = owner.children.emplace_back(Element{
          .name = "property", .attributes = {{"name", std::string(value.key())}}, .place = value.place()});
      if (value.IsObject()) {
        AddNamedValues(value, property);
      } else {
        property.attributes["value"] = TextOf(value);
      }
    }
  }

  // The name in XML of the elements of each list.
  static inline const std::map<std::string, std::string> kListed = {
      {"layers", "layer"},   {"tilesets", "tileset"}, {"tiles", "tile"},
      {"objects", "object"}, {"chunks", "chunk"},     {"properties", "property"}};

  int count_ = 0;
};

std::optional<Element> ParseJsonElements(std::string_view text, const std::string& file,
                                         const std::string& root_name, Problems& problems) {
  const auto document = JsonDocument::Parse(text, file, problems);
  if (!document) return std::nullopt;
  JsonTreeBuilder builder;
  Element root = builder.Convert(document->root(), root_name);
  if (root.Has("type")) root.name = root.Text("type");
  if (!builder.is_full()) return root;
  ReportTooManyElements(file, problems);
  return std::nullopt;
}

}  // namespace

double Element::Number(const std::string& key, double fallback, Problems& problems) const {
  if (!Has(key)) return fallback;
  if (double number = 0; absl::SimpleAtod(Text(key), &number) && std::abs(number) < 1e15) return number;
  problems.Error("bad-value", place,
                 fmt::format(R"("{}" must be a number, and is "{}")", key, Printable(Text(key), 60)));
  return fallback;
}

int64_t Element::Integer(const std::string& key, int64_t fallback, int64_t min, int64_t max,
                         Problems& problems) const {
  const double number = Number(key, NAN, problems);
  if (std::isnan(number)) return fallback;
  const auto whole = static_cast<int64_t>(number);
  if (number == std::floor(number) && whole >= min && whole <= max) return whole;
  problems.Error(
      "out-of-range", place,
      fmt::format(R"("{}" must be a whole number from {} to {}, and is {})", key, min, max, number));
  return fallback;
}

int Element::RequiredInteger(const std::string& key, int min, int max, Problems& problems) const {
  if (!Has(key)) problems.Error("missing-value", place, fmt::format(R"(this {} needs "{}")", name, key));
  return static_cast<int>(Integer(key, min, min, max, problems));
}

const Element* Element::Child(std::string_view child_name) const {
  const auto child = std::ranges::find(children, child_name, &Element::name);
  return child == children.end() ? nullptr : &*child;
}

std::optional<Element> ParseElements(std::string_view bytes, const std::string& file,
                                     const std::string& root_name, Problems& problems) {
  const std::string text = ToUtf8(bytes);
  const size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  std::optional<Element> root = text[start] == '<' ? ParseXmlElements(text, file, problems)
                                                   : ParseJsonElements(text, file, root_name, problems);
  if (!root || root->name == root_name) return root;
  problems.Error(
      "unknown-format", {file},
      fmt::format(R"(this is not a {} of Tiled's, but a "{}")", root_name, Printable(root->name, 60)));
  return std::nullopt;
}

}  // namespace kiln::tiled
