#include "formats/effects/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/document/json_writer.h"
#include "formats/effects/layers.h"
#include "formats/extensions.h"
#include "formats/limits.h"
#include "render/effects/parts.h"
#include "render/effects/shape.h"
#include "render/embedded.h"

namespace kiln {
namespace {

// The files of assets/effects, which are embedded in the program.
constexpr std::array kBuiltInFiles = {"catalogue.json", "library.json", "palettes.json", "prototypes.json"};
constexpr size_t kDeepestLike = 64;
constexpr const char* kIgnored = R"(this file was ignored; effects are written as {"effects": {KEY: {...}}})";

// The schema may lie beside the files that name it.
bool IsSchema(const JsonNode& root) { return root.Has("$defs"); }

std::vector<std::string> FilesAt(const InputTree& inputs, const std::string& path) {
  if (inputs.Contains(path)) return {path};
  std::vector<std::string> files = inputs.FilesBelow(path);
  std::erase_if(files,
                [&](const std::string& file) { return FolderOf(file) != path || !HasEnding(file, ".json"); });
  std::ranges::stable_sort(files, {}, AsciiLower);
  return files;
}

void ReadBeat(const JsonNode& node, bool shakes, Beat& beat) {
  if (!node) return;
  beat = {node["at"].Number(0, 0, limits::kEffectSeconds), node["secs"].Number(shakes ? 0.2 : 0.08, 0, 10),
          shakes ? ReadFloat(node["amp"], 3, 0, 32) : 0};
  node.WarnOfUnreadKeys();
}

// What is alive at once.
struct Load {
  double pieces = 0;
  double children = 0;
};

Load LoadOf(const Layer& layer) {
  double own = 0;
  for (size_t i = 0; i < layer.parameters.size(); ++i) {
    const std::string_view name = layer.kind->parameters[i].name;
    if (name == "count" || name == "rate") own += layer.parameters[i];
  }
  Load load{own};
  for (const Layer& child : layer.children) {
    const Load each = LoadOf(child);
    load.pieces += own * each.pieces;
    load.children += own * (1 + each.children);
  }
  return load;
}

// Returns whether an effect is within the limits, counting what is alive at once per target, since repeats
// may overlap.
bool CheckLoad(const Effect& effect, const JsonNode& node) {
  double layers = 0;
  Load load;
  for (const Layer& layer : effect.layers) {
    const double laps = effect.LapsAtOnce(effect.SpanOf(layer));
    const Load each = LoadOf(layer);
    layers += laps;
    load = {load.pieces + laps * each.pieces, load.children + laps * each.children};
  }
  double lights = 0;
  for (const EffectLight& light : effect.lights) lights += effect.LapsAtOnce(effect.LifeOf(light));
  bool fits = true;
  for (const auto& [key, count, most, what] :
       {std::tuple("layers", layers, limits::kEffectLayers, "layers"),
        {"layers", load.pieces, limits::kEffectPieces, "particles and other pieces"},
        {"layers", load.children, limits::kEffectChildren, "children of particles"},
        {"lights", lights, limits::kEffectLights, "lights"}}) {
    if (count <= most) continue;
    fits = false;
    node[key].Error(
        "too-large",
        fmt::format("with what it is like, and its laps that overlap, it has {} {}; the limit is {}", count,
                    what, most));
  }
  if (effect.size <= 100 && effect.size >= 0.001 && effect.speed <= 100 && effect.speed >= 0.01) return fits;
  node.Error("out-of-range",
             "with what it is like, its size must be from 0.001 to 100, and its speed from 0.01 to 100");
  return false;
}

// Reads one colour of a palette. Whole numbers above 16 are refused, as they are far likelier to be sRGB
// levels than light of that many times white.
glm::vec3 ReadTone(const JsonNode& node) {
  constexpr double kBrightest = 100;
  constexpr double kBrightestWhole = 16;
  std::array<double, 3> numbers{};
  if (node.IsArray()) node.ReadNumbers(numbers);
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (!std::ranges::all_of(numbers, is_whole) || std::ranges::max(numbers) <= kBrightestWhole)
    return ReadColor(node, {}, kBrightest);
  std::string hex = "#";
  for (const double level : numbers)
    hex += fmt::format("{:02x}", static_cast<int>(std::clamp(level, 0.0, 255.0)));
  node.Error(
      "bad-value",
      fmt::format(R"(a tone's numbers are linear light, in which 1 is white, but these look like levels )"
                  R"(from 0 to 255; write it in hex, as "{}")",
                  hex));
  return {};
}

}  // namespace

bool IsOtherJson(const JsonNode& root) {
  return root.IsObject() && !IsSchema(root) && !root.Has("effects") && !root.Has("palettes") &&
         !root.Has("catalogue");
}

EffectLibrary::EffectLibrary(const InputTree& inputs, const EffectFiles& files, Problems& problems)
    : problems_(problems) {
  AddBuiltInFiles();
  std::vector<std::string> paths = files.paths;
  if (!files.catalogue.empty()) {
    paths.insert(paths.begin(), files.catalogue);
    listed_.clear();
  }
  std::set<std::string> taken;
  for (const std::string& path : paths) {
    const std::vector<std::string> found = FilesAt(inputs, path);
    if (found.empty())
      problems.Error("missing-file", {path.empty() ? "." : path},
                     "there is no such file, nor a folder of JSON files; check the path");
    for (const std::string& file : found) {
      if (!taken.insert(file).second) continue;
      if (inputs.WhyUnavailable(file) == kNotSent) {
        problems.Warning("unknown-key", {file}, kIgnored);
      } else if (const std::optional<std::string> bytes = inputs.Read(file, problems)) {
        AddUsersFile(*bytes, file);
      }
    }
    if (path == files.catalogue && !path.empty() && listed_.empty() && !problems.has_errors()) {
      problems.Error("missing-value", {path, "/catalogue"},
                     R"(it lists nothing; write {"catalogue": [{"key": ...}]})");
    }
  }
}

EffectLibrary::EffectLibrary(std::span<const EffectSource> sources, Problems& problems)
    : problems_(problems) {
  AddBuiltInFiles();
  for (const auto& [file, text] : sources) AddUsersFile(text, file);
}

void EffectLibrary::AddBuiltInFiles() {
  static Problems none;
  static const auto kParsed = [] {
    std::vector<std::unique_ptr<JsonDocument>> parsed;
    parsed.reserve(kBuiltInFiles.size());
    for (const char* name : kBuiltInFiles)
      parsed.push_back(JsonDocument::Parse(EmbeddedFile(name), name, none));
    return parsed;
  }();
  for (const auto& document : kParsed) AddFile(document->ReportingTo(problems_), /*is_built_in=*/true);
}

void EffectLibrary::AddUsersFile(std::string_view bytes, const std::string& file) {
  if (auto document = JsonDocument::Parse(bytes, file, problems_, Duplicates::kKeepFirst))
    AddFile(std::move(document), /*is_built_in=*/false);
}

void EffectLibrary::AddFile(std::unique_ptr<JsonDocument> document, bool is_built_in) {
  const JsonNode root = documents_.emplace_back(std::move(document))->root();
  if (IsSchema(root)) return;
  if (IsOtherJson(root)) return root.Warning("unknown-key", kIgnored);
  root["version"].Integer(1, 1);
  const auto define = [&](Table& table, std::string_view name, const JsonNode& node) {
    Definitions& definitions = table[std::string(name)];
    std::optional<JsonNode>& slot = is_built_in ? definitions.built_in : definitions.user;
    if (slot) {
      return node.Warning("duplicate-key", fmt::format("\"{}\" is already in {}, so this one was ignored",
                                                       Printable(name, 100), FileNameOf(slot->place().file)));
    }
    slot = node;
  };
  for (const JsonNode& palette : root["palettes"].Members())
    define(palettes_, palette.key(), palette.Required());
  for (const JsonNode& effect : root["effects"].Members()) define(effects_, effect.key(), effect.Required());
  for (const JsonNode& entry : root["catalogue"].Elements()) {
    define(entries_, listed_.emplace_back(entry["key"].Required().Text()), entry);
  }
  root.WarnOfUnreadKeys();
}

std::optional<JsonNode> EffectLibrary::LookUp(const Table& table, const std::string& name,
                                              const Place& place) const {
  if (const auto found = table.find(name); found != table.end()) {
    const auto& [user, built_in] = found->second;
    if (user) read_[&table].emplace(name, *user);
    return user ? user : built_in;
  }
  std::vector<std::string_view> names;
  for (const auto& [known, definitions] : table) names.push_back(known);
  const bool is_palette = &table == &palettes_;
  const bool names_file = HasPaletteExtension(name) || HasEnding(name, ".png");
  const std::string all =
      is_palette && names_file ? ". A file of colours goes with --style pixel --palette-file"
      : is_palette ? ", and all are " + JoinNames(std::vector<std::string>(names.begin(), names.end()))
                   : "";
  problems_.Error(
      is_palette ? ProblemCode("unknown-palette") : ProblemCode("unknown-effect"), place,
      fmt::format(R"(there is no {} "{}"; the nearest is "{}"{})", is_palette ? "palette" : "effect",
                  Printable(name, 100), NearestName(name, names), all));
  return std::nullopt;
}

std::optional<Palette> EffectLibrary::ReadPalette(const JsonNode& node, int depth) const {
  node.Trace({"palette"});
  if (!node) return std::nullopt;
  if (node.IsArray()) {
    ExpectLength(node, 4, 4, "a palette has four tones, from its core to its rim");
    Palette palette{};
    for (size_t i = 0; i < std::min(node.Count(), palette.size()); ++i)
      palette[i] = ReadTone(node.At(i).Required());
    return palette;
  }
  if (depth > 8) {
    node.Error("like-cycle", "these palettes only name each other; give one of them four tones");
    return std::nullopt;
  }
  const std::optional<JsonNode> named = LookUp(palettes_, std::string(node.Text("fire")), node.place());
  return named ? ReadPalette(*named, depth + 1) : std::nullopt;
}

std::optional<Palette> EffectLibrary::FindPalette(const std::string& name, const Place& place) const {
  const std::optional<JsonNode> node = LookUp(palettes_, name, place);
  return node ? ReadPalette(*node) : std::nullopt;
}

std::vector<JsonNode> EffectLibrary::ChainOfBases(const std::string& key, const JsonNode& first) const {
  std::vector<JsonNode> chain = {first};
  std::vector<std::string> keys = {key};
  while (const JsonNode like = chain.back()["like"]) {
    const std::string base(like.Text(key));
    std::optional<JsonNode> next = LookUp(effects_, base, like.place());
    if (!next) return {};
    const auto times_met = std::ranges::count(keys, base);
    // A user's effect may be based on the built-in one that it replaces.
    const Definitions& definitions = effects_.at(base);
    const bool means_built_in = times_met == 1 && definitions.user && definitions.built_in;
    keys.push_back(base);
    if (times_met > 0 && !means_built_in) {
      // The circle is listed from its least key, wherever it was entered, so that it is reported only once.
      keys.erase(keys.begin(), std::ranges::find(keys, base) + 1);
      std::ranges::rotate(keys, std::ranges::min_element(keys));
      LookUp(effects_, keys.front(), {})
          .value_or(first)["like"]
          .Error("like-cycle",
                 fmt::format("these are each like the next, in a circle: {}; remove one \"like\"",
                             JoinNames(keys, 12)));
      return {};
    }
    if (chain.size() == kDeepestLike) {
      first["like"].Error("too-large", fmt::format("an effect may be like others {} deep", kDeepestLike));
      return {};
    }
    chain.push_back(*(means_built_in ? definitions.built_in : next));
  }
  return chain;
}

void EffectLibrary::Extend(const JsonNode& node, Effect& effect) const {
  const auto definitions = effects_.find(std::string(node.key()));
  const auto built_in = definitions != effects_.end() ? definitions->second.built_in : std::nullopt;
  const LayerSource source{[this](const JsonNode& palette) { return ReadPalette(palette); },
                           built_in && built_in->value() == node.value()};
  effect.palette = ReadPalette(node["palette"]).value_or(effect.palette);
  double lap = 0;
  for (const JsonNode& entry : OneOrMany(node["layers"])) {
    double repeat = 0;
    if (std::optional<Layer> layer = ReadLayer(entry, source, repeat))
      effect.layers.push_back(*std::move(layer));
    if (repeat > 0 && lap > 0 && repeat != lap)
      entry.Warning("bad-value", fmt::format("an effect has one repeat, so this one replaces {}", lap));
    if (repeat > 0) effect.repeat = lap = repeat;
  }
  if (node["lights"]) effect.lights.clear();
  for (const JsonNode& entry : OneOrMany(node["lights"])) effect.lights.push_back(ReadLight(entry, source));
  effect.size *= ReadFloat(node["size"], 1, 0.01, 50);
  effect.speed *= node["speed"].Number(1, 0.01, 100);
  ReadBeat(node["hitstop"], /*shakes=*/false, effect.hitstop);
  ReadBeat(node["shake"], /*shakes=*/true, effect.shake);
  effect.repeat = ReadRepeat(node["repeat"], effect.repeat);
  ReadInto(node["strike"], effect.strike, 0, limits::kEffectSeconds);
  node.WarnOfUnreadKeys();
}

std::optional<Effect> EffectLibrary::FindEffect(const std::string& key, const Place& place) const {
  const std::optional<JsonNode> node = LookUp(effects_, key, place);
  if (!node) return std::nullopt;
  std::vector<JsonNode> chain = ChainOfBases(key, *node);
  const bool is_whole = !chain.empty();
  if (!is_whole) chain = {*node};
  Effect effect{.palette = FindPalette("arcane", place).value_or(Palette())};
  std::for_each(chain.rbegin(), chain.rend(), [&](const JsonNode& each) { Extend(each, effect); });
  for (const Effect& form : FormsOf(effect)) {
    if (!CheckLoad(form, *node)) break;
  }
  if (is_whole && effect.layers.empty() && effect.lights.empty() && OneOrMany((*node)["layers"]).empty()) {
    node->Warning("empty-effect",
                  R"(it draws nothing; give it "layers" or "lights", or make it "like" another)");
  }
  return effect;
}

CatalogueEntry EffectLibrary::EntryOf(const std::string& key, const Effect& effect) const {
  std::string listed = key;
  for (size_t depth = 0; depth < kDeepestLike && !entries_.contains(listed) && effects_.contains(listed);
       ++depth) {
    const std::optional<JsonNode> node = LookUp(effects_, listed, {});
    listed = node ? (*node)["like"].Text() : "";
  }
  const std::optional<JsonNode> node =
      entries_.contains(listed) ? LookUp(entries_, listed, {}) : std::nullopt;
  if (!node) return DefaultEntry(key, effect);
  const CatalogueEntry entry = ReadCatalogueEntry(*node);
  return listed == key
             ? entry
             : CatalogueEntry{
                   .key = key, .name = Printable(key, 200), .weapon = entry.weapon, .staging = entry.staging};
}

std::vector<CatalogueEntry> EffectLibrary::Catalogue() const {
  std::vector<CatalogueEntry> entries;
  std::set<std::string> seen;
  for (const std::string& key : listed_) {
    const std::optional<JsonNode> node = LookUp(entries_, key, {});
    if (node && seen.insert(key).second) entries.push_back(ReadCatalogueEntry(*node));
  }
  return entries;
}

std::vector<std::string> EffectLibrary::UncataloguedKeys() const {
  const std::set<std::string> listed(listed_.begin(), listed_.end());
  std::vector<std::string> keys = UsersKeys();
  std::erase_if(keys, [&](const std::string& key) { return listed.contains(key) || key.starts_with('_'); });
  return keys;
}

std::vector<EffectSource> EffectLibrary::Excerpt(std::span<const std::string> keys,
                                                 const std::string& palette) const {
  read_.clear();
  for (const std::string& key : keys) EntryOf(key, FindEffect(key, {}).value_or(Effect()));
  if (!palette.empty()) FindPalette(palette, {});
  // For each file, the members of its palettes, its effects and its catalogue.
  std::map<std::string, std::array<std::string, 3>> files;
  const std::array tables = {&palettes_, &effects_, &entries_};
  for (size_t i = 0; i < tables.size(); ++i) {
    for (const auto& [name, node] : read_[tables[i]]) {
      std::string& text = files[node.place().file][i];
      text += fmt::format("{}{}{}", text.empty() ? "" : ",",
                          tables[i] == &entries_ ? "" : JsonString(name) + ':', node.Dump());
    }
  }
  std::vector<EffectSource> sources;
  sources.reserve(files.size());
  for (const auto& [file, members] : files) {
    sources.push_back({file, fmt::format(R"({{"palettes": {{{}}}, "effects": {{{}}}, "catalogue": [{}]}})",
                                         members[0], members[1], members[2])});
  }
  return sources;
}

std::vector<std::string> EffectLibrary::UsersKeys() const {
  std::vector<std::string> keys;
  for (const auto& [key, definitions] : effects_) {
    if (definitions.user) keys.push_back(key);
  }
  return keys;
}

void EffectLibrary::CheckAll() const {
  for (const auto& [name, definitions] : palettes_) {
    if (definitions.user) ReadPalette(*definitions.user);
  }
  for (const std::string& key : UsersKeys()) FindEffect(key, {});
  for (const auto& [key, definitions] : entries_) {
    if (definitions.user) ReadCatalogueEntry(*definitions.user);
  }
}

}  // namespace kiln
