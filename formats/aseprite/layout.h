// The numbers of Aseprite's file format, from docs/ase-file-specs.md in its repository.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kiln::aseprite {

inline constexpr size_t kHeaderBytes = 128;
inline constexpr uint16_t kFileMagic = 0xA5E0;
inline constexpr uint16_t kFrameMagic = 0xF1FA;
inline constexpr size_t kPaletteSize = 256;

enum HeaderFlag { kHasLayerOpacity = 1, kComposesGroups = 2 };
enum LayerFlag { kVisible = 1, kEditable = 2, kBackground = 8, kReference = 64 };
enum SliceFlag { kHasCentre = 1, kHasPivot = 2 };
enum TilesetFlag { kLinksToFile = 1, kHasTiles = 2, kZeroIsEmpty = 4 };
enum CelType { kRawCel, kLinkedCel, kCompressedCel, kTilemapCel };
enum ChunkType {
  kOldPaletteChunk = 0x0004,
  kSixBitPaletteChunk = 0x0011,
  kLayerChunk = 0x2004,
  kCelChunk = 0x2005,
  kColorProfileChunk = 0x2007,
  kTagsChunk = 0x2018,
  kPaletteChunk = 0x2019,
  kOldSlicesChunk = 0x2021,
  kSliceChunk = 0x2022,
  kTilesetChunk = 0x2023
};

}  // namespace kiln::aseprite
