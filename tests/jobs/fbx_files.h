// Writes small FBX files. A unit is a metre, and a quad's corners come out in the order that they went in.
#pragma once

#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <string>
#include <vector>

#include "formats/fbx/arrays.h"

namespace kiln::fbx {

// Values of a curve's KeyAttrFlags, one for each kind of key that the tests use.
inline constexpr int kStepped = 0x2;
inline constexpr int kSteppedNext = 0x102;
inline constexpr int kStraight = 0x4;
inline constexpr int kUserCubic = 0x408;
inline constexpr int kWeightedCubic = 0x3000408;
inline constexpr int kAutoCubic = 0x6108;
inline constexpr int kTcbCubic = 0x208;

inline std::string Prop(std::string_view name, std::string_view value, std::string_view flags = "A") {
  return fmt::format("P: \"{}\", \"\", \"\", \"{}\", {}\n", name, flags, value);
}

inline std::string Props(const std::string& properties) { return "Properties70: {\n" + properties + "}\n"; }

template <typename Number = double>
std::string Array(std::string_view name, const std::vector<Number>& numbers) {
  return fmt::format("{}: *{} {{\na: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
}

inline std::string Layer(std::string_view kind, std::string_view mapping, const std::string& body) {
  return fmt::format("LayerElement{}: 0 {{\nMappingInformationType: \"{}\"\n{}}}\n", kind, mapping, body);
}

struct Keys {
  std::vector<double> seconds;
  std::vector<double> values;
  int flags = kStraight;
  std::vector<float> numbers = {0, 0, 0, 0};
  // Further records, such as an extrapolation.
  std::string more;
};

class File {
 public:
  static constexpr int64_t kTicks = 46'186'158'000;

  // Returns its id.
  int Add(std::string_view kind, std::string_view name, std::string_view subclass, const std::string& body,
          int target = 0, std::string_view property = "") {
    objects_ +=
        fmt::format("{}: {}, \"{}::{}\", \"{}\" {{\n{}}}\n", kind, ++last_id_, kind, name, subclass, body);
    Connect(last_id_, target, property);
    return last_id_;
  }

  void Connect(int source, int target, std::string_view property = "") {
    connections_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", source, target)
                                     : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, target, property);
  }

  int Node(std::string_view name, const std::string& properties = "", int parent = 0) {
    return Add("Model", name, "Null", Props(properties), parent);
  }

  // The unit square in the plane z = 0, with its texture coordinates. Returns the geometry's id.
  int Quad(int node, const std::string& layers = "") {
    return Add("Geometry", "", "Mesh",
               Array("Vertices", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) +
                   Array("PolygonVertexIndex", {0, 1, 2, -4}) +
                   Layer("UV", "ByPolygonVertex", Array("UV", {0, 0, 1, 0, 1, 1, 0, 1})) + layers,
               node);
  }

  int Material(int node, const std::string& properties) {
    return Add("Material", "paint", "", Props(properties), node);
  }

  int Texture(int target, std::string_view slot, std::string_view path, const std::string& properties = "") {
    return Add("Texture", "map", "", Props(properties) + fmt::format("RelativeFilename: \"{}\"\n", path),
               target, slot);
  }

  // Adds a layer to the file's one take. The first is made when a curve needs it.
  int AddLayer(const std::string& properties = "") {
    if (stack_ == 0) stack_ = Add("AnimationStack", "move", "", Props(take));
    return layer_ = Add("AnimationLayer", "", "", Props(properties), stack_);
  }

  // `channel` is an axis, or the property's own name.
  void Animate(int object, std::string_view property, std::string_view channel, const Keys& keys) {
    if (layer_ == 0) AddLayer();
    const int curves = Add("AnimationCurveNode", "", "", "", object, property);
    Connect(curves, layer_);
    std::vector<int64_t> ticks;
    std::vector<int32_t> bits;
    ticks.reserve(keys.seconds.size());
    bits.reserve(keys.numbers.size());
    for (const double seconds : keys.seconds) ticks.push_back(std::llround(seconds * kTicks));
    for (const float number : keys.numbers) bits.push_back(std::bit_cast<int32_t>(number));
    Add("AnimationCurve", "", "",
        Array("KeyTime", ticks) + Array("KeyValueFloat", keys.values) +
            Array<int>("KeyAttrFlags", {keys.flags}) + Array("KeyAttrDataFloat", bits) +
            Array<size_t>("KeyAttrRefCount", {ticks.size()}) + keys.more,
        curves, "d|" + std::string(channel));
  }

  std::string Text() const {
    return fmt::format(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n{}}}\nGlobalSettings: {{\n{}}}\n"
        "Objects: {{\n{}}}\nConnections: {{\n{}}}\n",
        header, Props(settings), objects_, connections_);
  }

  std::string header;
  std::string settings = Prop("UnitScaleFactor", "100");
  std::string take;

 private:
  std::string objects_;
  std::string connections_;
  int last_id_ = 0;
  int stack_ = 0;
  int layer_ = 0;
};

// Writes a text file's records in the binary format.
class BinaryWriter {
 public:
  BinaryWriter(const std::string& text, uint32_t version, bool big_endian)
      : document_(text, path_, problems_), wide_(version >= 7500), big_endian_(big_endian) {
    bytes = std::string("Kaydara FBX Binary  \0\x1a", 22) + static_cast<char>(big_endian) + Encode(version);
    WriteChildren(document_.tree().root);
  }

  std::string bytes;

 private:
  template <typename Number>
  std::string Encode(Number number) const {
    std::string raw(reinterpret_cast<const char*>(&number), sizeof number);
    return big_endian_ ? std::string(raw.rbegin(), raw.rend()) : raw;
  }

  std::string Size(size_t size) const { return wide_ ? Encode<uint64_t>(size) : Encode<uint32_t>(size); }

  template <typename Number>
  std::string Deflated(char type, const Record& record) {
    std::string raw;
    for (const Number number : arrays_.Read<Number>(record)) raw += Encode(number);
    uLongf size = compressBound(raw.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(raw.data()),
             raw.size());
    return type + Encode<uint32_t>(raw.size() / sizeof(Number)) + Encode<uint32_t>(1) +
           Encode<uint32_t>(size) + packed.substr(0, size);
  }

  std::string EncodeValue(const Record& record, const Value& value) {
    if (const auto* whole = std::get_if<int64_t>(&value)) return 'L' + Encode(*whole);
    if (const auto* real = std::get_if<double>(&value)) return 'D' + Encode(*real);
    if (std::holds_alternative<StoredArray>(value)) {
      if (record.name == "KeyAttrDataFloat") return Deflated<int32_t>('f', record);
      return record.name == "KeyTime" ? Deflated<int64_t>('l', record) : Deflated<double>('d', record);
    }
    std::string text(std::get<std::string_view>(value));
    if (const size_t colons = text.find("::"); colons != std::string::npos) {
      text = text.substr(colons + 2) + '\0' + '\1' + text.substr(0, colons);
    }
    return 'S' + Encode<uint32_t>(text.size()) + text;
  }

  void WriteChildren(const Record& parent) {
    for (const Record& record : parent.children) {
      std::string values;
      for (const Value& value : record.values) values += EncodeValue(record, value);
      const size_t start = bytes.size();
      bytes +=
          Size(0) + Size(record.values.size()) + Size(values.size()) + static_cast<char>(record.name.size());
      bytes += std::string(record.name) + values;
      if (!record.children.empty()) WriteChildren(record);
      bytes.replace(start, Size(0).size(), Size(bytes.size()));
    }
    bytes += Size(0) + Size(0) + Size(0) + '\0';
  }

  std::string path_;
  Problems problems_;
  Document document_;
  ModelBudget budget_{path_, problems_};
  Arrays arrays_{document_, budget_};
  bool wide_;
  bool big_endian_;
};

}  // namespace kiln::fbx
