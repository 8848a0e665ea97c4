// What the names of sources, and of the files beside them, mean.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::sheets {

// Ends the name of the frames that head up and to the right.
inline constexpr std::string_view kSecondRow = "__r1";
// Ends the name of an options file that cannot be taken for anything else.
inline constexpr std::string_view kOptionsEnding = ".vfx.json";

inline constexpr std::array kPictureEndings = {".png", ".apng", ".webp", ".jpg", ".jpeg", ".tga", ".bmp"};
// Of the files that are looked for in a folder.
inline constexpr std::array kSearchedEndings = {".png",  ".apng",  ".webp",     ".gif",
                                                ".json", ".px.js", ".aseprite", ".ase"};
// Of the pictures that an options file stands for, the likeliest first.
inline constexpr std::array kDescribedEndings = {".png", ".gif", ".apng", ".webp"};

// An anim, file or folder that is only for others to use.
inline bool IsHelper(std::string_view name) { return name.starts_with('_'); }

// Whether `include` may look for it at all.
bool MayInclude(std::string_view reference);

std::string WithoutSecondRow(std::string_view name);

// "walk_012" gives "walk", and "7" gives "". Nothing if it does not end in a frame's number.
std::optional<std::string> SeriesOf(std::string_view stem);

// "walk (012)" gives 12.
double NumberOf(std::string_view stem);

// The name of the sheet that numbered pictures make: theirs, or if that says nothing, their folder's.
std::string SequenceName(std::string_view series, std::string_view folder_name);

// The files in a source's folder that may hold options under a name, the weaker first.
std::vector<std::string> OptionsFilesFor(std::string_view name);

// Finds the file beside a source, whatever the case of its name or the form of its accents.
class Spellings {
 public:
  explicit Spellings(const std::vector<std::string>& files);

  // `path` itself, unless only another spelling of its last part is among the files.
  std::string Of(const std::string& path) const;

 private:
  std::multimap<std::string, std::string> by_folded_name_;
};

}  // namespace kiln::sheets
