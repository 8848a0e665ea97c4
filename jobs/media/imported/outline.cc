#include "jobs/media/imported/outline.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {
namespace {

using namespace std::string_view_literals;

// The statements of a material library whose pictures ImportMaterial reads.
constexpr std::array kDrawnMaps = {"map_kd", "map_d", "map_ke",   "map_emissive",
                                   "map_kn", "norm",  "map_bump", "bump"};

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\xEF\xBB\xBF"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// Calls `visit(keyword, rest)` for each line.
template <typename Visit>
void ForEachStatement(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with("v") || line.starts_with("f ")) continue;
    const std::string_view statement = Trimmed(line);
    const size_t end = std::min(statement.find_first_of(" \t"), statement.size());
    visit(AsciiLower(statement.substr(0, end)), Trimmed(statement.substr(end)));
  }
}

// In a binary file, a string is an S, a length and the bytes. What only looks like one does no harm.
std::vector<std::string_view> FbxStrings(std::string_view bytes) {
  constexpr uint32_t kLongest = 1024;
  const bool binary = bytes.starts_with("Kaydara FBX Binary");
  std::vector<std::string_view> strings;
  for (size_t at = 0;
       (at = bytes.find(binary ? 'S' : '"', at)) != std::string_view::npos && at + 5 < bytes.size(); ++at) {
    uint32_t length = 0;
    if (binary) {
      std::memcpy(&length, &bytes[at + 1], sizeof length);
    } else {
      length = std::min(bytes.find('"', at + 1), bytes.size()) - at - 1;
    }
    if (length > 0 && length <= kLongest) strings.push_back(bytes.substr(at + (binary ? 5 : 1), length));
    if (!binary) at += length + 1;
  }
  return strings;
}

// An object's name is "Class::name" in text, and "name\0\1Class" in binary.
void AddIfOfClass(std::string_view text, const std::string& kind, std::vector<std::string>& names) {
  if (text.starts_with(kind + "::")) names.emplace_back(text.substr(kind.size() + 2));
  if (text.ends_with(std::string("\0\1"sv) + kind)) {
    names.emplace_back(text.substr(0, text.size() - kind.size() - 2));
  }
}

bool LooksLikePicture(std::string_view text) {
  const std::string extension = AsciiLower(text.substr(std::min(text.rfind('.'), text.size())));
  return ".png .jpg .jpeg .webp .tga .bmp .tif .tiff .psd .dds "sv.find(extension + ' ') !=
             std::string_view::npos &&
         extension.size() > 1;
}

}  // namespace

ModelOutline OutlineObj(std::string_view bytes, std::string_view file_name) {
  ModelOutline outline;
  ForEachStatement(bytes, [&](const std::string& keyword, std::string_view rest) {
    if (keyword == "mtllib") outline.libraries.push_back(WithForwardSlashes(rest));
    if (keyword == "o" || keyword == "g") outline.node_names.emplace_back(rest);
    if (keyword == "usemtl") outline.material_names.emplace_back(rest);
  });
  // Assimp falls back on this, for a pair of files that was renamed.
  if (!outline.libraries.empty()) outline.libraries.push_back(std::string(StemOf(file_name)) + ".mtl");
  outline.references = outline.libraries;
  return outline;
}

ModelOutline OutlineFbx(std::string_view bytes, std::string_view file_name) {
  ModelOutline outline;
  std::set<std::string> pictures;
  for (const std::string_view text : FbxStrings(bytes)) {
    AddIfOfClass(text, "Model", outline.node_names);
    AddIfOfClass(text, "Material", outline.material_names);
    AddIfOfClass(text, "AnimStack", outline.clip_names);
    if (!LooksLikePicture(text)) continue;
    const PictureChoices& guesses = outline.pictures.emplace_back(PictureGuesses(text, file_name));
    pictures.insert(guesses.begin(), guesses.end());
  }
  outline.references.assign(pictures.begin(), pictures.end());
  return outline;
}

std::vector<PictureChoices> OutlineLibrary(std::string_view bytes, std::string_view library,
                                           std::string_view file_name) {
  std::vector<PictureChoices> pictures;
  ForEachStatement(bytes, [&](const std::string& keyword, std::string_view rest) {
    if (std::ranges::count(kDrawnMaps, keyword) == 0) return;
    // Options come first, and a name may hold spaces, so any tail of the line may be the name.
    const bool has_options = rest.starts_with('-');
    for (int words = 0; !rest.empty() && words < (has_options ? 16 : 1); ++words) {
      PictureChoices& choices = pictures.emplace_back(PictureGuesses(rest, file_name));
      choices.insert(choices.begin(), JoinPath(FolderOf(library), rest));
      rest = Trimmed(rest.substr(std::min(rest.find_first_of(" \t"), rest.size())));
    }
  });
  return pictures;
}

std::vector<std::string> PictureGuesses(std::string_view stored, std::string_view file_name) {
  const std::string path = WithForwardSlashes(stored);
  std::vector<std::string> guesses = {path};
  const std::string unpacked = std::string(StemOf(file_name)) + ".fbm";
  for (const std::string& name : {std::string(FileNameOf(path)), std::string(StemOf(path)) + ".png",
                                  std::string(StemOf(path)) + ".jpg"}) {
    for (const char* folder :
         {"", "textures", "texture", unpacked.c_str(), "../textures", "../texture", ".."}) {
      if (std::string guess = JoinPath(folder, name); guess != path) guesses.push_back(std::move(guess));
    }
  }
  return guesses;
}

}  // namespace kiln
