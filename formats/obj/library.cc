#include "formats/obj/library.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/model/factors.h"
#include "formats/obj/statements.h"

namespace kiln::obj {
namespace {

const std::map<std::string_view, PictureRole> kPictureKeywords = {
    {"map_kd", kColorRole},          {"map_d", kOpacityRole}, {"map_tr", kOpacityRole},
    {"map_opacity", kOpacityRole},   {"norm", kNormalRole},   {"map_kn", kNormalRole},
    {"map_bump", kNormalRole},       {"bump", kNormalRole},   {"map_ke", kEmissionRole},
    {"map_emissive", kEmissionRole}, {"map_pm", kMetalRole},  {"map_pr", kRoughnessRole}};

// Blender puts these two maps under the nearest older keywords, unless it is asked for the PBR extension.
const std::map<std::string_view, PictureRole> kBlenderKeywords = {{"map_refl", kMetalRole},
                                                                  {"map_ns", kRoughnessRole}};

// The options of a picture that take one word, which Kiln has no use for.
constexpr std::array kSkippedOptions = {"-blendu",     "-blendv",  "-boost",  "-cc",
                                        "-colorspace", "-imfchan", "-texres", "-type"};

// Takes up to three numbers, of which only the first two matter.
glm::dvec2 TakeUv(Statement& statement, double fallback) {
  const double u = statement.TakeNumber().value_or(fallback);
  const double v = statement.TakeNumber().value_or(fallback);
  statement.TakeNumber();
  return {u, v};
}

class LibraryReader {
 public:
  LibraryReader(const std::string& path, std::string_view reference, std::string_view model_name,
                Problems& problems)
      : path_(path), folder_(FolderOf(reference)), model_name_(model_name), problems_(problems) {}

  Library Read(std::string_view bytes) && {
    Statements statements(bytes);
    while (statements.Next(statement_)) {
      if (statement_.line == 1) from_blender_ = statement_.rest.starts_with("Blender");
      if (statement_.keyword == "newmtl" && std::ssize(library_) == limits::kLibraryMaterials) {
        problems_.Error(
            "too-large", Here(),
            fmt::format("it has over {} materials; join those that are alike", limits::kLibraryMaterials));
        break;
      }
      if (statement_.keyword == "newmtl") {
        Begin(Printable(statement_.rest, 300));
      } else if (material_ != nullptr) {
        ReadStatement();
      }
    }
    return std::move(library_);
  }

 private:
  Place Here() const { return {path_, fmt::format("line {}", statement_.line)}; }

  void Begin(const std::string& name) {
    material_ = &(library_[name] = {.place = Here()});
    material_->factors.name = name;
    has_dissolve_ = has_roughness_ = false;
    ambient_ = 0;
  }

  void ReadStatement() {
    const std::string& keyword = statement_.keyword;
    Material& factors = material_->factors;
    if (keyword == "kd") factors.base_color = {TakeReflectance(), factors.base_color.a};
    if (keyword == "ke") SetEmission(TakeColor(), factors);
    if (keyword == "pm") factors.metallic = ClampToUnit(TakeValue());
    // Each of these pairs says one thing in two ways, and the first wins.
    if (keyword == "pr") factors.roughness = ClampToUnit(TakeValue());
    if (keyword == "ns" && !has_roughness_) factors.roughness = RoughnessOfExponent(TakeValue(), 1000);
    if (keyword == "d") factors.base_color.a = ClampToUnit(TakeValue());
    if (keyword == "tr" && !has_dissolve_) factors.base_color.a = 1 - ClampToUnit(TakeValue());
    has_roughness_ = has_roughness_ || keyword == "pr";
    has_dissolve_ = has_dissolve_ || keyword == "d";
    if (kPictureKeywords.contains(keyword)) ReadPicture(kPictureKeywords.at(keyword));
    if (from_blender_) ReadBlenderStatement();
  }

  // Blender gives these statements meanings from its Principled BSDF. It writes metalness as the ambient
  // colour, and marks that by a lighting model that reflects.
  void ReadBlenderStatement() {
    const std::string& keyword = statement_.keyword;
    if (keyword == "ks") material_->factors.specular = ClampToUnit(TakeValue());
    if (keyword == "tf" && has_roughness_) material_->factors.transmission = ClampToUnit(TakeValue());
    if (keyword == "ka") ambient_ = TakeValue();
    if (keyword == "illum" && (statement_.rest == "3" || statement_.rest == "6"))
      material_->factors.metallic = ClampToUnit(ambient_);
    if (kBlenderKeywords.contains(keyword)) ReadPicture(kBlenderKeywords.at(keyword));
  }

  double TakeValue() {
    if (statement_.rest.starts_with("-halo")) statement_.TakeWord();
    if (const std::optional<double> number = statement_.TakeNumber()) return *number;
    problems_.Error("bad-model", Here(),
                    fmt::format(R"({} needs plain numbers, with "." as the decimal point, and has "{}")",
                                statement_.keyword, Printable(statement_.rest, 60)));
    return 0;
  }

  // One number is a grey.
  glm::dvec3 TakeColor() {
    const double red = TakeValue();
    const double green = statement_.TakeNumber().value_or(red);
    return {red, green, statement_.TakeNumber().value_or(green)};
  }

  // Some converters write levels up to 255.
  glm::vec3 TakeReflectance() {
    const glm::dvec3 color = TakeColor();
    return std::max({color.r, color.g, color.b}) >= 2 ? LinearOfSrgb(color / 255.0) : ClampToUnit(color);
  }

  // Options come before the name, which may hold spaces.
  bool TakeOption(SourcePicture& picture) {
    const std::string_view before = statement_.rest;
    const std::string_view option = statement_.TakeWord();
    if (option == "-s") {
      const glm::dvec2 scale = TakeUv(statement_, 1);
      picture.placement[0].x = scale.x;
      picture.placement[1].y = scale.y;
    } else if (option == "-o") {
      picture.placement[2] = TakeUv(statement_, 0);
    } else if (option == "-clamp") {
      if (statement_.TakeWord() == "on") picture.sampling = {Wrap::kClamp, Wrap::kClamp};
    } else if (option == "-bm") {
      material_->factors.normal_scale = ToNormalScale(statement_.TakeNumber().value_or(1));
    } else if (option == "-mm") {
      const bool adjusts = statement_.TakeNumber().value_or(0) != 0;
      const bool scales = statement_.TakeNumber().value_or(1) != 1;
      const bool must_be_exact = statement_.keyword == "map_kd" || statement_.keyword == "map_d";
      if (must_be_exact && (adjusts || scales)) picture.unsupported = "brightened or darkened by -mm";
    } else if (option == "-t") {
      TakeUv(statement_, 0);
    } else if (std::ranges::count(kSkippedOptions, option) > 0) {
      statement_.TakeWord();
    } else {
      statement_.rest = before;
      return false;
    }
    return true;
  }

  void ReadPicture(PictureRole role) {
    SourcePicture picture;
    while (TakeOption(picture)) {
    }
    std::string_view name = statement_.rest;
    if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    // Some exporters write the keyword even when there is no picture.
    if (name.empty()) return;
    // A true normal map wins over a bump map.
    if (material_->pictures[role] && statement_.keyword.ends_with("bump")) return;
    picture.name = name;
    picture.choices = PictureGuesses(name, model_name_);
    if (!folder_.empty())
      picture.choices.insert(picture.choices.begin(), JoinPath(folder_, WithForwardSlashes(name)));
    material_->pictures[role] = std::move(picture);
  }

  const std::string& path_;
  std::string folder_;
  std::string_view model_name_;
  Problems& problems_;
  Library library_;
  Statement statement_;
  bool from_blender_ = false;
  // The remaining members describe the material that is being read.
  SourceMaterial* material_ = nullptr;
  bool has_dissolve_ = false;
  bool has_roughness_ = false;
  double ambient_ = 0;
};

}  // namespace

Library ReadLibrary(std::string_view bytes, const std::string& path, std::string_view reference,
                    std::string_view model_name, Problems& problems) {
  return LibraryReader(path, reference, model_name, problems).Read(bytes);
}

}  // namespace kiln::obj
