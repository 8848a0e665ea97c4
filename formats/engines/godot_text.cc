#include "formats/engines/godot_text.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/tree_path.h"

namespace kiln {
namespace {

std::string PropertyLines(const GodotProperties& properties) {
  std::string lines;
  for (const auto& [name, value] : properties) lines += fmt::format("{} = {}\n", name, value);
  return lines;
}

std::string PathFromFile(std::string_view file, std::string_view target) {
  const std::string common = CommonFolder(FolderOf(file), FolderOf(target));
  const size_t skipped = common.empty() ? 0 : common.size() + 1;
  std::string path;
  for (auto up = std::ranges::count(file.substr(skipped), '/'); up > 0; --up) path += "../";
  return path.append(target.substr(skipped));
}

// These characters are the syntax of Godot's node paths.
std::string NodeName(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(
      plain, [](char c) { return std::string_view(R"(.:@/"%)").find(c) != std::string_view::npos; }, '_');
  return plain;
}

}  // namespace

std::string GodotPath(GodotVersion version, std::string_view path) {
  return fmt::format("godot{}/{}", static_cast<int>(version), path);
}

std::string GodotFileName(std::string_view name) {
  std::string path;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto code = static_cast<unsigned char>(name[i]);
    const bool is_special =
        code < ' ' || std::string_view(R"("%*:<>?\|)").find(name[i]) != std::string_view::npos;
    // Godot passes over a name that starts with a dot, and Windows drops a folder's last dot or space.
    const bool is_at_edge = i == 0 || name[i - 1] == '/' || name.substr(i + 1).starts_with('/');
    const bool is_lost = is_at_edge && (code == '.' || code == ' ');
    path += is_special || is_lost ? fmt::format("%{:02X}", code) : std::string(1, name[i]);
  }
  return path;
}

std::string GodotString(std::string_view text) {
  const std::string escaped =
      absl::StrReplaceAll(std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}});
  return fmt::format("\"{}\"", escaped);
}

std::string GodotFloat(double value) {
  // Without a point or an exponent, Godot would read an integer.
  const std::string digits = fmt::format("{:.8g}", value + 0.0);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string GodotVector(glm::dvec2 vector) {
  return fmt::format("Vector2({}, {})", GodotFloat(vector.x), GodotFloat(vector.y));
}

std::string GodotRect(const Rect& rect) {
  return fmt::format("Rect2({}, {}, {}, {})", rect.x, rect.y, rect.width, rect.height);
}

std::string GodotDictionary(const GodotProperties& entries) {
  const auto append = [](std::string* text, const auto& entry) {
    *text += fmt::format("{}: {}", GodotString(entry.first), entry.second);
  };
  return fmt::format("{{{}}}", absl::StrJoin(entries, ", ", append));
}

std::string GodotFile::IdOf(size_t number) const {
  return version_ == GodotVersion::k3 ? std::to_string(number) : GodotString(std::to_string(number));
}

std::string GodotFile::External(std::string_view type, const std::string& path) {
  const auto [entry, is_new] = external_ids_.try_emplace(path, IdOf(external_ids_.size() + 1));
  if (is_new)
    externals_ += fmt::format("[ext_resource path={} type=\"{}\" id={}]\n",
                              GodotString(PathFromFile(path_, path)), type, entry->second);
  return fmt::format("ExtResource({})", entry->second);
}

std::string GodotFile::Internal(std::string_view type, const GodotProperties& properties) {
  const std::string lines = PropertyLines(properties);
  const auto [entry, is_new] =
      internal_ids_.try_emplace(fmt::format("{}\n{}", type, lines), IdOf(internal_ids_.size() + 1));
  if (is_new) internals_ += fmt::format("\n[sub_resource type=\"{}\" id={}]\n{}", type, entry->second, lines);
  return fmt::format("SubResource({})", entry->second);
}

void GodotFile::AddNode(std::string_view name, std::string_view type, const GodotProperties& properties) {
  nodes_ += fmt::format("\n[node name={} type=\"{}\"{}]\n{}", GodotString(NodeName(name)), type,
                        nodes_.empty() ? "" : " parent=\".\"", PropertyLines(properties));
}

std::string GodotFile::Head(std::string_view tag) const {
  return fmt::format("[{} load_steps={} format={}]\n\n{}{}", tag,
                     external_ids_.size() + internal_ids_.size() + 1, Pick("2", "3"), externals_, internals_);
}

std::string GodotFile::SceneText() const { return Head("gd_scene") + nodes_; }

std::string GodotFile::ResourceText(std::string_view type, const GodotProperties& properties) const {
  return fmt::format("{}\n[resource]\n{}", Head(fmt::format("gd_resource type=\"{}\"", type)),
                     PropertyLines(properties));
}

}  // namespace kiln
