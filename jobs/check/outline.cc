// `kiln check --outline`: tells what each file is and the names in it, without decoding any.
#include "formats/model/outline.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/manifest.h"
#include "formats/aseprite/file_name.h"
#include "formats/document/json_formats.h"
#include "formats/document/json_writer.h"
#include "formats/effects/art_files.h"
#include "formats/effects/library.h"
#include "formats/extensions.h"
#include "formats/sheet/folder.h"
#include "formats/sprite/layer_index.h"
#include "formats/tiled/files.h"
#include "jobs/check/steps.h"

namespace kiln::check {
namespace {

using Names = std::vector<std::string>;

template <bool (*kMatches)(std::string_view)>
bool ByName(const Candidate& file) {
  return kMatches(file.path);
}

struct Format {
  const char* name;
  bool (*matches)(const Candidate&);
  // The file stands for its folder, whose other files are not listed.
  bool is_folder = false;
};

// The outline follows this order, in which what uses files comes before what it uses.
constexpr auto kFormats = std::to_array<Format>({
    {"art pack", [](const Candidate& file) { return art::IsManifestName(file.path); }, true},
    {"packed art", [](const Candidate& file) { return HasEnding(file.path, ".dat"); }},
    {"bake manifest", IsBakeManifest},
    {"town", IsTown},
    {"scene", [](const Candidate& file) { return IsScene(file) || tiled::IsMap(file); }},
    {"world", IsWorld},
    {"effects", HoldsEffects},
    {"batch", IsBatch},
    {"sprite", [](const Candidate& file) { return IsSpriteDescription(file) || IsClipIndex(file); }, true},
    {"sheets", [](const Candidate& file) { return FileNameOf(file.path) == kSheetIndex; }, true},
    {"character", IsCharacterTable},
    {"model", ByName<HasModelExtension>},
    {"sheet source",
     [](const Candidate& file) {
       return HasEnding(file.path, {".px.js", ".gif", ".apng"}) || aseprite::HasExtension(file.path) ||
              (file.root && IsAtlas(*file.root));
     }},
    {"picture", ByName<HasPictureExtension>},
    {"palette", ByName<HasPaletteExtension>},
    {"heightmap", ByName<HasHeightmapExtension>},
    {"video", ByName<HasVideoExtension>},
});

struct Thing {
  const Format* format;
  std::string path;
};

std::vector<Thing> FindThings(const v1::CheckJob& job, const InputTree& inputs) {
  std::set<std::string> files;
  for (const std::string& path : job.paths())
    std::ranges::copy(inputs.Contains(path) ? Names{path} : inputs.FilesBelow(path),
                      std::inserter(files, files.end()));
  std::vector<Thing> things;
  std::set<std::string> sprites;
  for (const std::string& file : files) {
    const ParsedCandidate candidate(file, HasEnding(file, {".json", ".tmj"}) ? Peek(file, inputs) : "");
    const auto format =
        std::ranges::find_if(kFormats, [&](const Format& each) { return each.matches(candidate); });
    if (format == kFormats.end()) continue;
    things.push_back({&*format, format->is_folder ? std::string(FolderOf(file)) : file});
    if (std::string_view(format->name) == "sprite") sprites.insert(things.back().path);
  }
  // A sprite's maps, steps and layers are not things of their own. One at the root shares that with other
  // files.
  std::erase_if(things, [&](const Thing& thing) {
    for (std::string_view folder = thing.path; !folder.empty();) {
      folder = FolderOf(folder);
      if (sprites.contains(std::string(folder)) && (!folder.empty() || thing.format->is_folder)) return true;
    }
    return false;
  });
  std::ranges::stable_sort(things, {}, &Thing::format);
  return things;
}

// Notes the files that a thing refers to.
class References {
 public:
  explicit References(const InputTree& inputs) : inputs_(inputs) {}

  // Returns the path of the file, or "" if it is missing.
  std::string Follow(const std::string& from, const std::string& reference) {
    if (const auto found = inputs_.Resolve(from, reference)) return *found_.insert(found->path).first;
    const Names paths = ReferencePaths(reference);
    if (!paths.empty()) missing_.push_back(paths.front());
    return "";
  }

  void AddTo(JsonValue& json) {
    // FBX and OBJ have many guesses for where one picture is. Only the first counts, and none if a later one
    // held.
    const auto name_of = [](const std::string& path) {
      return FoldPath(HasPictureExtension(path) ? StemOf(path) : FileNameOf(path));
    };
    std::set<std::string> names;
    std::ranges::transform(found_, std::inserter(names, names.end()), name_of);
    std::erase_if(missing_, [&](const std::string& path) { return !names.insert(name_of(path)).second; });
    json.Set("uses", JsonValue::ArrayOf(found_));
    json.Set("missing", JsonValue::ArrayOf(missing_));
  }

 private:
  const InputTree& inputs_;
  std::set<std::string> found_;
  Names missing_;
};

void DescribeModel(const std::string& path, const InputTree& inputs, JsonValue& json) {
  References references(inputs);
  const auto read = [&](const std::string& reference) {
    return Peek(references.Follow(path, reference), inputs);
  };
  const std::string bytes = Peek(path, inputs);
  FollowModelReferences(bytes, FileNameOf(path), ModelUse::kDraw, read, [&](const std::string& reference) {
    return !references.Follow(path, reference).empty();
  });
  const ModelOutline outline = OutlineModel(bytes, FileNameOf(path), read);
  json.Set("names", JsonValue::Object({{"clips", JsonValue::ArrayOf(outline.clip_names)},
                                       {"nodes", JsonValue::ArrayOf(outline.node_names)},
                                       {"materials", JsonValue::ArrayOf(outline.material_names)},
                                       {"variants", JsonValue::ArrayOf(outline.variant_names)}}));
  references.AddTo(json);
}

void DescribeEffects(const std::string& path, const InputTree& inputs, JsonValue& json) {
  Problems ignored;
  const EffectLibrary library(inputs, {{path}}, ignored);
  Names keys = library.UsersKeys();
  References references(inputs);
  for (const std::string& key : keys) {
    for (const ArtFile& file : ArtFilesOf(library.FindEffect(key, {}).value_or(Effect())))
      references.Follow(file.mention.file, file.mention.text);
  }
  std::erase_if(keys, [](const std::string& key) { return key.starts_with('_'); });
  const std::string text = Peek(path, inputs);
  std::map<std::string, size_t> places;
  for (const std::string& key : keys) places[key] = text.find(JsonString(key));
  std::ranges::stable_sort(keys, {}, [&](const std::string& key) { return places[key]; });
  json.Set("names", JsonValue::Object({{"effects", JsonValue::ArrayOf(keys)}}));
  references.AddTo(json);
}

void DescribeTown(const std::string& path, const InputTree& inputs, JsonValue& json) {
  const ParsedCandidate town(path, Peek(path, inputs));
  if (!town.HasKey("magnets")) return;
  const auto name_of = [](const JsonNode& magnet) { return std::string(magnet["name"].Text()); };
  json.Set("names",
           JsonValue::Object({{"shots", JsonValue::ArrayOf((*town.root)["magnets"].Elements(), name_of)}}));
}

void DescribeSprite(const std::string& folder, const InputTree& inputs, JsonValue& json) {
  Problems ignored;
  if (const auto index = ReadJson(JoinPath(folder, kLayerIndex), inputs, ignored))
    json.Set("names",
             JsonValue::Object({{"wardrobe", JsonValue::ArrayOf(ReadLayerIndex(index->root()).Names())}}));
}

}  // namespace

absl::Status WriteOutline(const v1::CheckJob& job, const InputTree& inputs, Context& context,
                          OutputTree& outputs) {
  const std::vector<Thing> things = FindThings(job, inputs);
  JsonValue list = JsonValue::Array();
  for (size_t i = 0; i < things.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(Fraction(i, things.size())));
    const std::string& path = things[i].path;
    const std::string_view format = things[i].format->name;
    JsonValue json =
        JsonValue::Object({{"path", path.empty() ? "." : path}, {"format", things[i].format->name}});
    if (format == "model") DescribeModel(path, inputs, json);
    if (format == "effects") DescribeEffects(path, inputs, json);
    if (format == "town") DescribeTown(path, inputs, json);
    if (format == "sprite") DescribeSprite(path, inputs, json);
    list.Append(json);
  }
  return outputs.Write(job.outline(), JsonValue::Object({{"things", list}}).Text());
}

}  // namespace kiln::check
