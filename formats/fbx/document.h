// An FBX file's objects, with their properties and the connections between them.
#pragma once

#include <glm/vec3.hpp>

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/non_copyable.h"
#include "formats/fbx/record.h"
#include "formats/problems.h"

namespace kiln::fbx {

struct Object;

// The object at the other end of a connection, and the target's property if the connection names one.
struct Link {
  const Object* object;
  std::string_view property;
};

// A property is a record whose values are a name, two type names and flags, and then the value itself.
inline constexpr size_t kPropertyFlags = 3;
inline constexpr size_t kPropertyValue = 4;

// Returns a property's three numbers, or `fallback` if it has none.
glm::dvec3 VectorOf(const Record& property, const glm::dvec3& fallback);

struct Object {
  // Returns a kind such as "Model" or "Deformer".
  std::string_view kind() const { return record->name; }
  // Returns a subclass such as "Mesh" or "Skin".
  std::string_view subclass() const { return record->Text(2); }
  const Record& operator[](std::string_view child) const { return (*record)[child]; }

  // These two look only at the properties that the object sets itself.
  const std::vector<Record>& OwnProperties() const { return (*record)["Properties70"].children; }
  const Record& OwnProperty(std::string_view property) const;
  // This and the getters after it fall back on the file's template for this kind of object.
  const Record& Property(std::string_view property) const;

  double Number(std::string_view property, double fallback) const;
  int64_t Integer(std::string_view property, int64_t fallback) const;
  glm::dvec3 Vector(std::string_view property, const glm::dvec3& fallback) const;
  std::string_view Text(std::string_view property) const;

  // Returns the objects of a kind that are connected to this one as a whole, in the file's order.
  std::vector<const Object*> SourcesOf(std::string_view source_kind,
                                       std::string_view source_subclass = "") const;

  const Record* record;
  // The template's list of properties.
  const Record* defaults;
  // The name, made printable, and without the class that the file joins to it.
  std::string name;
  // What is connected to it, and what it is connected to.
  std::vector<Link> sources;
  std::vector<Link> targets;
};

// Programs give the same properties different meanings.
enum class Exporter { kOther, kBlender, kMaya };

class Document : NonCopyable {
 public:
  // Returns null, with an error, if the file does not parse or is older than FBX 7. The arguments must
  // outlive the document.
  static std::unique_ptr<const Document> Open(std::string_view bytes, const std::string& path,
                                              Problems& problems);

  Document(std::string_view bytes, const std::string& path, Problems& problems);

  const Tree& tree() const { return tree_; }
  Exporter exporter() const { return exporter_; }
  // Blender 2.8 replaced its materials, and so what its exporter writes of them.
  bool IsFromBlender28OrLater() const;
  // Returns the file's GlobalSettings, whose properties give its units and axes.
  const Object& settings() const { return settings_; }
  std::vector<const Object*> ObjectsOf(std::string_view kind) const;

  // Names the record's line or, in a binary file, its byte.
  Place PlaceOf(const Record& record) const { return PlaceAt(record.offset); }
  // Reports damage. `reason` is a clause, such as "it is cut short".
  void Fail(const Record& record, const std::string& reason) const { Report({record.offset, reason}); }
  Problems& problems() const { return problems_; }

 private:
  Place PlaceAt(size_t offset) const;
  void Report(const Fault& fault) const;
  bool CheckTree() const;
  void ReadObjects();

  const std::string& path_;
  Problems& problems_;
  // The text of a text file. It is empty for a binary one.
  std::string text_;
  // The offset of each line but the first. Filled when a place is first asked for.
  mutable std::vector<size_t> line_starts_;
  Tree tree_;
  Exporter exporter_ = Exporter::kOther;
  Object settings_;
  std::deque<Object> objects_;
};

}  // namespace kiln::fbx
