// The syntax of Godot's text resources and scenes.
#pragma once

#include <glm/vec2.hpp>

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "image/image.h"

namespace kiln {

enum class GodotVersion { k3 = 3, k4 = 4 };

// Returns the path within the atlas of a file in that version's folder.
std::string GodotPath(GodotVersion version, std::string_view path);

// Returns a path that Godot and every file system take as it is. Any character that one of them would refuse
// or read as syntax becomes % and its code. Slashes still separate folders.
std::string GodotFileName(std::string_view name);

// Each returns a value as Godot writes it.
std::string GodotString(std::string_view text);
std::string GodotFloat(double value);
std::string GodotVector(glm::dvec2 vector);
std::string GodotRect(const Rect& rect);

// Names, and values that are already in Godot's syntax.
using GodotProperties = std::vector<std::pair<std::string, std::string>>;

std::string GodotDictionary(const GodotProperties& entries);

// Builds one .tres or .tscn file.
class GodotFile {
 public:
  // `path` is where the file will lie within the atlas.
  GodotFile(GodotVersion version, std::string path) : version_(version), path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  GodotVersion version() const { return version_; }
  // Returns whichever word this file's version uses.
  const char* Pick(const char* in_3, const char* in_4) const {
    return version_ == GodotVersion::k3 ? in_3 : in_4;
  }
  // Returns an animation's name as a value.
  std::string Name(std::string_view name) const { return Pick("", "&") + GodotString(name); }

  // Each returns a value that refers to a resource, which is added unless an equal one has been. A path is
  // from the atlas's root.
  std::string External(std::string_view type, const std::string& path);
  std::string Picture(const std::string& path) { return External(Pick("Texture", "Texture2D"), path); }
  std::string Internal(std::string_view type, const GodotProperties& properties);

  // The first node is the scene's root, and the others are its children.
  void AddNode(std::string_view name, std::string_view type, const GodotProperties& properties);

  std::string SceneText() const;
  std::string ResourceText(std::string_view type, const GodotProperties& properties) const;

 private:
  std::string IdOf(size_t number) const;
  std::string Head(std::string_view tag) const;

  GodotVersion version_;
  std::string path_;
  // The id of each resource, by its path and by its content.
  std::map<std::string, std::string> external_ids_;
  std::map<std::string, std::string> internal_ids_;
  std::string externals_;
  std::string internals_;
  std::string nodes_;
};

}  // namespace kiln
