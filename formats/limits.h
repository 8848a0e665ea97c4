// Limits on input. Each is checked before anything is allocated for it, and docs/limits.md lists them.
#pragma once

#include <cstdint>

namespace kiln::limits {

inline constexpr int kFilesPerTree = 100'000;
inline constexpr int kTasksPerJob = 100'000;
inline constexpr int kBatchJobs = 2'000;
inline constexpr int kProblemsPerTask = 1'000;
inline constexpr uint64_t kBlobBytes = uint64_t{16} << 30;
// The largest file that a job reads into memory.
inline constexpr uint64_t kInputFileBytes = uint64_t{2} << 30;

inline constexpr int kJsonDepth = 200;
inline constexpr int64_t kJsonValues = 10'000'000;
inline constexpr int kTomlDotsInLine = 1000;

inline constexpr int kPictureSide = 16'384;
inline constexpr int64_t kPictureTexels = int64_t{8192} * 8192;
// Channels are counted over all of a file's parts and mipmap levels.
inline constexpr int kExrChannels = 4096;
inline constexpr uint64_t kColorProfileBytes = 16 << 20;

inline constexpr int kTilePx = 1024;
// The longest side of a sprite's footprint, in tiles.
inline constexpr int kFootprint = 1024;
// The steps of all of one sprite's clips.
inline constexpr int kClipSteps = 5000;
// The distinct trimmed frames of one atlas, and the pages that they would fill with no gaps.
inline constexpr int64_t kAtlasTexels = int64_t{64} << 20;
inline constexpr int64_t kAtlasPagesOfTexels = 256;

inline constexpr int kHeightmapSide = 65'536;
inline constexpr int64_t kHeightmapCells = int64_t{16'385} * 16'385;
// The size of a heightmap's .prj, world file or .aux.xml. The last may hold histograms and tables.
inline constexpr uint64_t kSidecarBytes = 16 << 20;
inline constexpr int kTerrainSide = 16'385;
inline constexpr int kTiledTerrainSide = 65'537;
// The vertices along a side of the part of a world that one tile's task erodes: the tile, and its margins.
inline constexpr int kTerrainTileSide = 6'400;
inline constexpr int kFeatures = 256;
inline constexpr int kFeaturePoints = 256;
inline constexpr int kPaintLayers = 64;
// The places that all of `scatter` tries, in a whole world or a tile.
inline constexpr int64_t kScatterPlaces = 20'000'000;
// The droplets of one erosion pass, times their lifetime.
inline constexpr int64_t kDropletSteps = 100'000'000'000;

inline constexpr int kRecordingSeconds = 3600;
inline constexpr int kFps = 240;
inline constexpr int kSequenceFrames = 50'000;
// The longest side of a recording, after the zoom.
inline constexpr int kRecordingPixels = 8192;

// A model whose length in tiles is outside this range was probably built in other units.
inline constexpr double kSmallestPlausible = 0.2;
inline constexpr double kLargestPlausible = 30;

inline constexpr int kScenePlacements = 100'000;
inline constexpr int kSceneLights = 4096;
inline constexpr int kSceneSheets = 10'000;
// How far from the origin anything in a scene may be, along any axis, in tiles.
inline constexpr int kSceneReach = 4096;
// The total size of the sprites that one scene loads.
inline constexpr int64_t kSceneTexels = int64_t{32} << 20;

inline constexpr int kEffectTargets = 16;
inline constexpr int kEffectSeconds = 600;
// The range of the distance from a caster to its target, in tiles.
inline constexpr double kLeastReach = 0.25;
inline constexpr int kEffectReach = 50;
// How many of each an effect may have alive at once, for each target.
inline constexpr int kEffectLayers = 256;
inline constexpr int kEffectPieces = 5000;
inline constexpr int kEffectChildren = 500;
inline constexpr int kEffectLights = 32;
inline constexpr int kEffectTriangles = 500'000;
inline constexpr int64_t kEffectTexels = 2 * kPictureTexels;
inline constexpr int kCharacterTriangles = 200'000;

inline constexpr int kSheetFrames = 4096;
inline constexpr int kSheetFacings = 64;
inline constexpr int kSheetFrameSide = 4096;
inline constexpr double kLeastSheetFps = 0.01;
// The total size of the sheets that one page or scene plays.
inline constexpr int64_t kSheetTexels = 2 * kPictureTexels;
inline constexpr int kSheetsPerScript = 2000;
// The processor time that a script may take to load or to draw one frame, and in all.
inline constexpr int kScriptStepSeconds = 3;
inline constexpr int kScriptSeconds = 120;
inline constexpr uint64_t kScriptBytes = uint64_t{512} << 20;
inline constexpr int kAtlasFrameTriangles = 4096;
inline constexpr int kAsepriteLayers = 4096;
inline constexpr int kAsepriteGroupDepth = 32;
// This also limits the sheets that an export's tags and layers may make.
inline constexpr int kAsepriteTags = 4096;
inline constexpr int kAsepriteSlices = 4096;
// The total size of one file's cels and tiles, once unpacked.
inline constexpr uint64_t kAsepriteBytes = uint64_t{1} << 30;
// Blended texels are counted over all layers, composed groups and frames.
inline constexpr int64_t kAsepriteBlendedTexels = 2'000'000'000;

// How many structures, props and solids a town may have, and how many solids one structure may.
inline constexpr int kTownItems = 10'000;
inline constexpr int kTownSolids = 256;
// The length of a town's other lists, such as landforms, walkways, magnets and the points of a path.
inline constexpr int kTownSteps = 256;
// How far from the origin anything in a town may be, along any axis, in metres.
inline constexpr int kTownReach = 5000;
inline constexpr int kTownSegments = 1024;
inline constexpr int kGroundMapSide = 8192;
inline constexpr int64_t kTownTexels = 4 * kPictureTexels;

// A mesh counts again for each of its instances.
inline constexpr int64_t kModelTriangles = 10'000'000;
inline constexpr int64_t kModelVertices = 10'000'000;
// The total size of what is unpacked from one model's buffers.
inline constexpr int64_t kModelDecodedBytes = int64_t{2} << 30;
inline constexpr int64_t kModelTexels = 4 * kPictureTexels;
inline constexpr uint32_t kFaceCorners = 16'384;
// Triangulating a face takes time by the square of its corners. This is the sum over a model's faces.
inline constexpr int64_t kSquaredCorners = 2'000'000'000;
// How deeply an FBX file's records nest, and how many records and values it has outside its arrays.
inline constexpr int kFbxDepth = 32;
inline constexpr int64_t kFbxItems = 20'000'000;
inline constexpr int kFbxClipSeconds = 3600;
// How often an OBJ file changes its object, group or material.
inline constexpr int kObjRuns = 1'000'000;
inline constexpr int kObjLibraries = 100;
inline constexpr int kLibraryMaterials = 20'000;

// The nodes of a .vox file's scene, each counted once for every place where it stands.
inline constexpr int kVoxNodes = 100'000;
// The cells of all its models' boxes, whether or not they hold a voxel.
inline constexpr int64_t kVoxCells = int64_t{64} << 24;
inline constexpr uint64_t kPaletteFileBytes = 4 << 20;

}  // namespace kiln::limits
