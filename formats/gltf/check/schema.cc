#include "formats/gltf/check/schema.h"

#include <algorithm>
#include <map>

namespace kiln::check {
namespace {

using Type = Property::Type;
using Kinds = std::map<std::string_view, std::vector<Property>>;

Property Text(std::string_view name) { return {name, Type::kText}; }
Property Bool(std::string_view name) { return {name, Type::kBool}; }
Property Number(std::string_view name) { return {name, Type::kNumber}; }
Property Amount(std::string_view name) { return Number(name).Within(0); }
Property Share(std::string_view name) { return Number(name).Within(0, 1); }
Property Whole(std::string_view name, double least = 0) { return Property{name, Type::kWhole}.Within(least); }
Property Code(std::string_view name, const std::vector<std::string_view>& values) {
  return Property{name, Type::kWhole}.OneOf(values);
}
Property Index(std::string_view name, std::string_view array) { return {name, Type::kIndex, array}; }
Property Object(std::string_view name, std::string_view kind) { return {name, Type::kObject, kind}; }
Property Map(std::string_view name) { return Object(name, "texture info"); }
Property Attributes(std::string_view name) { return {name, Type::kIndexMap, "accessors"}; }

Kinds DataKinds() {
  const Property offset = Whole("byteOffset");
  const Property view = Index("bufferView", "bufferViews");
  return {
      {"buffer", {Text("uri"), Whole("byteLength", 1).Required()}},
      {"view",
       {Index("buffer", "buffers").Required(), offset, Whole("byteLength", 1).Required(),
        Whole("byteStride").Within(4, 252), Code("target", {"34962", "34963"})}},
      {"accessor",
       {view, offset.Needs("bufferView"),
        Code("componentType", {"5120", "5121", "5122", "5123", "5125", "5126"}).Required(),
        Bool("normalized"), Whole("count", 1).Required(),
        Text("type").OneOf({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}).Required(),
        Number("min").List(), Number("max").List(), Object("sparse", "sparse")}},
      {"sparse",
       {Whole("count", 1).Required(), Object("indices", "sparse indices").Required(),
        Object("values", "sparse values").Required()}},
      {"sparse indices",
       {view.Required(), offset, Code("componentType", {"5121", "5123", "5125"}).Required()}},
      {"sparse values", {view.Required(), offset}},
      {"image", {Text("uri"), Text("mimeType"), view.Needs("mimeType")}},
      {"sampler",
       {Code("magFilter", {"9728", "9729"}),
        Code("minFilter", {"9728", "9729", "9984", "9985", "9986", "9987"}),
        Code("wrapS", {"10497", "33071", "33648"}), Code("wrapT", {"10497", "33071", "33648"})}},
      {"texture", {Index("sampler", "samplers"), Index("source", "images")}},
      {"other source", {Index("source", "images")}},
  };
}

Kinds SceneKinds() {
  return {
      {"scene", {Index("nodes", "nodes").Set()}},
      {"node",
       {Index("camera", "cameras"), Index("children", "nodes").Set(), Index("skin", "skins").Needs("mesh"),
        Number("matrix").List(16), Index("mesh", "meshes"), Number("rotation").Within(-1, 1).List(4),
        Number("scale").List(3), Number("translation").List(3), Number("weights").List().Needs("mesh")}},
      {"mesh", {Object("primitives", "primitive").List().Required(), Number("weights").List()}},
      {"primitive",
       {Attributes("attributes").Required(), Index("indices", "accessors"), Index("material", "materials"),
        Whole("mode").Within(0, 6), Attributes("targets").List()}},
      {"skin",
       {Index("inverseBindMatrices", "accessors"), Index("skeleton", "nodes"),
        Index("joints", "nodes").Set().Required()}},
      {"animation",
       {Object("channels", "channel").List().Required(), Object("samplers", "curve").List().Required()}},
      {"channel", {Whole("sampler").Required(), Object("target", "channel target").Required()}},
      {"channel target",
       {Index("node", "nodes"),
        Text("path").OneOf({"translation", "rotation", "scale", "weights", "pointer"}).Required()}},
      {"curve",
       {Index("input", "accessors").Required(), Index("output", "accessors").Required(),
        Text("interpolation").OneOf({"LINEAR", "STEP", "CUBICSPLINE"})}},
      {"camera",
       {Object("orthographic", "orthographic"), Object("perspective", "perspective"),
        Text("type").OneOf({"orthographic", "perspective"}).Required()}},
      {"orthographic",
       {Number("xmag").Required(), Number("ymag").Required(), Number("zfar").Above(0).Required(),
        Amount("znear").Required()}},
      {"perspective",
       {Number("aspectRatio").Above(0), Number("yfov").Above(0).Required(), Number("zfar").Above(0),
        Number("znear").Above(0).Required()}},
      {"lights", {Object("lights", "light").List().Required()}},
      {"light",
       {Share("color").List(3), Amount("intensity"), Object("spot", "spot"), Number("range").Above(0),
        Text("type").OneOf({"directional", "point", "spot"}).Required()}},
      {"spot",
       {Number("innerConeAngle").Within(0, M_PI_2), Number("outerConeAngle").Within(0, 1.5708).Above(0)}},
      {"node light", {Index("light", "extensions/KHR_lights_punctual/lights").Required()}},
      {"visibility", {Bool("visible")}},
      {"pointer", {Text("pointer").Required()}},
  };
}

Kinds MaterialKinds() {
  const Property texture = Index("index", "textures").Required();
  return {
      {"material",
       {Object("pbrMetallicRoughness", "pbr"), Object("normalTexture", "normal texture info"),
        Object("occlusionTexture", "occlusion texture info"), Map("emissiveTexture"),
        Share("emissiveFactor").List(3), Text("alphaMode").OneOf({"OPAQUE", "MASK", "BLEND"}),
        Amount("alphaCutoff"), Bool("doubleSided")}},
      {"pbr",
       {Share("baseColorFactor").List(4), Map("baseColorTexture"), Share("metallicFactor"),
        Share("roughnessFactor"), Map("metallicRoughnessTexture")}},
      {"texture info", {texture, Whole("texCoord")}},
      {"normal texture info", {texture, Whole("texCoord"), Number("scale")}},
      {"occlusion texture info", {texture, Whole("texCoord"), Share("strength")}},
      {"transform",
       {Number("offset").List(2), Number("rotation"), Number("scale").List(2), Whole("texCoord")}},
      {"variants", {Object("variants", "variant").List().Required()}},
      {"variant", {Text("name").Required()}},
      {"mappings", {Object("mappings", "mapping").List().Required()}},
      {"mapping",
       {Index("variants", "extensions/KHR_materials_variants/variants").Set().Required(),
        Index("material", "materials").Required()}},
  };
}

// Each of these kinds has the name of its extension.
Kinds MaterialExtensions() {
  return {
      {"KHR_materials_anisotropy",
       {Share("anisotropyStrength"), Number("anisotropyRotation"), Map("anisotropyTexture")}},
      {"KHR_materials_clearcoat",
       {Share("clearcoatFactor"), Map("clearcoatTexture"), Share("clearcoatRoughnessFactor"),
        Map("clearcoatRoughnessTexture"), Object("clearcoatNormalTexture", "normal texture info")}},
      {"KHR_materials_dispersion", {Amount("dispersion")}},
      {"KHR_materials_emissive_strength", {Amount("emissiveStrength")}},
      {"KHR_materials_ior", {Amount("ior")}},
      {"KHR_materials_iridescence",
       {Share("iridescenceFactor"), Map("iridescenceTexture"), Number("iridescenceIor").Within(1),
        Amount("iridescenceThicknessMinimum"), Amount("iridescenceThicknessMaximum"),
        Map("iridescenceThicknessTexture")}},
      {"KHR_materials_pbrSpecularGlossiness",
       {Share("diffuseFactor").List(4), Map("diffuseTexture"), Share("specularFactor").List(3),
        Share("glossinessFactor"), Map("specularGlossinessTexture")}},
      {"KHR_materials_sheen",
       {Share("sheenColorFactor").List(3), Map("sheenColorTexture"), Share("sheenRoughnessFactor"),
        Map("sheenRoughnessTexture")}},
      {"KHR_materials_specular",
       {Share("specularFactor"), Map("specularTexture"), Amount("specularColorFactor").List(3),
        Map("specularColorTexture")}},
      {"KHR_materials_transmission", {Share("transmissionFactor"), Map("transmissionTexture")}},
      {"KHR_materials_unlit", {}},
      {"KHR_materials_volume",
       {Amount("thicknessFactor"), Map("thicknessTexture"), Number("attenuationDistance").Above(0),
        Share("attenuationColor").List(3)}},
  };
}

Kinds AllKinds() {
  Kinds kinds = {
      {"glTF",
       {Object("asset", "asset").Required(), Text("extensionsUsed").Set(), Text("extensionsRequired").Set(),
        Object("accessors", "accessor").List(), Object("animations", "animation").List(),
        Object("buffers", "buffer").List(), Object("bufferViews", "view").List(),
        Object("cameras", "camera").List(), Object("images", "image").List(),
        Object("materials", "material").List(), Object("meshes", "mesh").List(),
        Object("nodes", "node").List(), Object("samplers", "sampler").List(), Index("scene", "scenes"),
        Object("scenes", "scene").List(), Object("skins", "skin").List(),
        Object("textures", "texture").List()}},
      {"asset", {Text("copyright"), Text("generator"), Text("version").Required(), Text("minVersion")}}};
  for (Kinds more : {DataKinds(), SceneKinds(), MaterialKinds(), MaterialExtensions()}) kinds.merge(more);
  return kinds;
}

const Kinds& TheKinds() {
  static const Kinds kKinds = AllKinds();
  return kKinds;
}

struct Extension {
  std::string_view name;
  // The kind of the object that holds it must end with this.
  std::string_view owner;
  std::string_view kind;
};

constexpr Extension kExtensions[] = {
    {"EXT_texture_webp", "texture", "other source"}, {"KHR_animation_pointer", "channel target", "pointer"},
    {"KHR_lights_punctual", "glTF", "lights"},       {"KHR_lights_punctual", "node", "node light"},
    {"KHR_materials_variants", "glTF", "variants"},  {"KHR_materials_variants", "primitive", "mappings"},
    {"KHR_node_visibility", "node", "visibility"},   {"KHR_texture_transform", "texture info", "transform"}};

}  // namespace

const std::vector<Property>& PropertiesOf(std::string_view kind) { return TheKinds().at(kind); }

void WarnOfUnknownKeys(const JsonNode& object, std::string_view kind) {
  if (!object) return;
  for (const Property& property : PropertiesOf(kind)) object.AllowKey(property.name);
  for (const char* key : {"name", "extensions", "extras"}) object.AllowKey(key);
  object.WarnOfUnreadKeys();
}

bool IsKnownExtension(std::string_view name) {
  return (name.starts_with("KHR_") && TheKinds().contains(name)) ||
         std::ranges::count(kExtensions, name, &Extension::name) > 0;
}

std::string_view KindOfExtension(std::string_view name, std::string_view owner) {
  for (const Extension& known : kExtensions) {
    if (known.name == name && owner.ends_with(known.owner)) return known.kind;
  }
  return owner == "material" && TheKinds().contains(name) ? name : "";
}

}  // namespace kiln::check
