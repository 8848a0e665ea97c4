#include "formats/fbx/document.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <unordered_map>

#include "base/text.h"
#include "formats/document/text_encoding.h"

namespace kiln::fbx {
namespace {

// Earlier versions connect objects by name, and keep their animation in another form.
constexpr int64_t kOldestVersion = 7100;

// If a property is repeated, the last one holds.
const Record& FindProperty(const Record& list, std::string_view name) {
  static const Record kNoProperty;
  for (const Record& property : std::views::reverse(list.children)) {
    if (property.Text() == name) return property;
  }
  return kNoProperty;
}

// A name is stored as "name\0\1Class" in a binary file, and as "Class::name" in text.
std::string NameOfObject(std::string_view stored, bool binary) {
  using namespace std::string_view_literals;
  if (binary) return Printable(stored.substr(0, stored.find("\0\1"sv)));
  const size_t colons = stored.find("::");
  const std::string name = Printable(stored.substr(colons == std::string_view::npos ? 0 : colons + 2));
  return absl::StrReplaceAll(name, {{"&quot;", "\""}});
}

Exporter FindExporter(const Record& root) {
  const Record& header = root["FBXHeaderExtension"];
  if (header["Creator"].Text().starts_with("Blender")) return Exporter::kBlender;
  const Record& application = FindProperty(header["SceneInfo"]["Properties70"], "Original|ApplicationName");
  return application.Text(kPropertyValue).starts_with("Maya") ? Exporter::kMaya : Exporter::kOther;
}

}  // namespace

glm::dvec3 VectorOf(const Record& property, const glm::dvec3& fallback) {
  // A single number is a grey.
  const double first = property.Number(kPropertyValue, fallback.x);
  if (property.values.size() == kPropertyValue + 1) return glm::dvec3(first);
  return {first, property.Number(kPropertyValue + 1, fallback.y),
          property.Number(kPropertyValue + 2, fallback.z)};
}

const Record& Object::OwnProperty(std::string_view property) const {
  return FindProperty((*record)["Properties70"], property);
}

const Record& Object::Property(std::string_view property) const {
  const Record& own = OwnProperty(property);
  return own ? own : FindProperty(*defaults, property);
}

double Object::Number(std::string_view property, double fallback) const {
  return Property(property).Number(kPropertyValue, fallback);
}

int64_t Object::Integer(std::string_view property, int64_t fallback) const {
  return Property(property).Integer(kPropertyValue, fallback);
}

glm::dvec3 Object::Vector(std::string_view property, const glm::dvec3& fallback) const {
  return VectorOf(Property(property), fallback);
}

std::string_view Object::Text(std::string_view property) const {
  return Property(property).Text(kPropertyValue);
}

std::vector<const Object*> Object::SourcesOf(std::string_view source_kind,
                                             std::string_view source_subclass) const {
  std::vector<const Object*> found;
  for (const auto& [source, property] : sources) {
    if (!property.empty() || source->kind() != source_kind) continue;
    if (source_subclass.empty() || source->subclass() == source_subclass) found.push_back(source);
  }
  return found;
}

std::unique_ptr<const Document> Document::Open(std::string_view bytes, const std::string& path,
                                               Problems& problems) {
  auto document = std::make_unique<Document>(bytes, path, problems);
  if (!document->CheckTree()) return nullptr;
  document->ReadObjects();
  return document;
}

Document::Document(std::string_view bytes, const std::string& path, Problems& problems)
    : path_(path),
      problems_(problems),
      text_(bytes.starts_with(kBinaryMark) ? "" : ToUtf8(bytes)),
      tree_(bytes.starts_with(kBinaryMark) ? ParseBinary(bytes) : ParseText(text_)),
      exporter_(FindExporter(tree_.root)),
      settings_{&tree_.root["GlobalSettings"], &tree_.root["GlobalSettings"]["Properties70"]} {}

bool Document::IsFromBlender28OrLater() const {
  // It calls itself "Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.13".
  const std::string_view creator = tree_.root["FBXHeaderExtension"]["Creator"].Text();
  return exporter_ == Exporter::kBlender && creator.find("IO) - 2.7") == std::string_view::npos;
}

std::vector<const Object*> Document::ObjectsOf(std::string_view kind) const {
  std::vector<const Object*> found;
  for (const Object& object : objects_) {
    if (object.kind() == kind) found.push_back(&object);
  }
  return found;
}

Place Document::PlaceAt(size_t offset) const {
  if (tree_.binary) return {path_, fmt::format("byte {}", offset)};
  if (line_starts_.empty()) {
    for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) line_starts_.push_back(++at);
  }
  const auto lines_before = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  return {path_, fmt::format("line {}", lines_before + 1)};
}

void Document::Report(const Fault& fault) const {
  if (fault.too_large) {
    return problems_.Error("too-large", PlaceAt(fault.offset), fault.reason + "; simplify or split it");
  }
  problems_.Error("bad-model", PlaceAt(fault.offset),
                  fmt::format("it does not read as .fbx ({}); export it again, or as glTF", fault.reason));
}

bool Document::CheckTree() const {
  std::optional<Fault> fault = tree_.fault;
  if (tree_.version > 0 && tree_.version < kOldestVersion) {
    fault = {0, fmt::format("FBX {}.{} is an old format version, and Kiln reads FBX 2011 and later",
                            tree_.version / 1000, tree_.version / 100 % 10)};
  } else if (!fault && tree_.version <= 0) {
    fault = {0, "it has no FBXVersion"};
  } else if (!fault && !tree_.root["Connections"]) {
    // A file that is cut or zeroed between two sections still parses.
    fault = {text_.size(), "it is cut short before its Connections"};
  }
  if (fault) Report(*fault);
  return !fault;
}

void Document::ReadObjects() {
  std::map<std::string_view, const Record*> templates;
  for (const Record& type : tree_.root["Definitions"].children) {
    templates.emplace(type.Text(), &type["PropertyTemplate"]["Properties70"]);
  }
  std::unordered_map<int64_t, Object*> by_id;
  for (const Record& record : tree_.root["Objects"].children) {
    const auto found = templates.find(record.name);
    const Record* defaults = found != templates.end() ? found->second : &record["Properties70"];
    objects_.push_back({&record, defaults, NameOfObject(record.Text(1), tree_.binary)});
    by_id.emplace(record.Integer(), &objects_.back());
  }
  std::set<std::tuple<const Object*, const Object*, std::string_view>> connected;
  for (const Record& connection : tree_.root["Connections"].children) {
    // "OO" joins two objects, and "OP" an object to a property of the second.
    if (connection.Text() != "OO" && connection.Text() != "OP") continue;
    const auto source = by_id.find(connection.Integer(1));
    const auto target = by_id.find(connection.Integer(2));
    if (source == by_id.end() || target == by_id.end()) continue;
    // Repeats would multiply the work at each level of the scene, but a material may fill several slots.
    const bool is_new = connected.emplace(source->second, target->second, connection.Text(3)).second;
    if (!is_new && source->second->kind() != "Material") continue;
    target->second->sources.push_back({source->second, connection.Text(3)});
    source->second->targets.push_back({target->second, connection.Text(3)});
  }
}

}  // namespace kiln::fbx
