// Tells kinds of file by their names. A format that has a folder of its own keeps its extensions there.
#pragma once

#include <string_view>

#include "base/tree_path.h"

namespace kiln {

// DecodePicture also reads TIFF, PSD and DDS, but only where a file is named as a picture, since most TIFFs
// here are heights.
inline bool HasPictureExtension(std::string_view path) {
  return HasEnding(path, {".png", ".apng", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"});
}

inline bool HasVideoExtension(std::string_view path) {
  return HasEnding(path, {".mp4", ".webm", ".mov", ".mkv"});
}

// A PNG may be a palette or a heightmap too.
inline bool HasPaletteExtension(std::string_view path) { return HasEnding(path, {".gpl", ".hex", ".pal"}); }
inline bool HasHeightmapExtension(std::string_view path) {
  return HasEnding(path, {".tif", ".tiff", ".exr", ".asc", ".r16", ".r32", ".raw", ".hgt"});
}

// Only the content of these tells which of Kiln's manifests, or which map, they are.
inline bool HasDocumentExtension(std::string_view path) { return HasEnding(path, {".json", ".tmx", ".tmj"}); }

// A packed file may have any name, but these are too common to be worth opening.
inline bool MayBePackedFile(std::string_view path) {
  return !HasEnding(path, {".png", ".json", ".gltf", ".glb", ".bin"});
}

}  // namespace kiln
