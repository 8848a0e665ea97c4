# What every reader stands on, and what the service shares with them.
kiln_library(kiln_trees SOURCES problems.cc references.cc trees.cc PUBLIC kiln_files)

# A layer can name any of the models that are built in.
file(GLOB models CONFIGURE_DEPENDS ../assets/effects/*.glb ../assets/characters/*.glb)
list(TRANSFORM models REPLACE ".*/(.*)\\.glb" "\"\\1\"")
list(SORT models)
list(JOIN models ", " models)
file(CONFIGURE OUTPUT ${KILN_GENERATED}/effect_model_names.h
  CONTENT "#pragma once\n#include <array>\ninline constexpr std::array kEffectModelNames = {${models}};\n")

# The readers that a client needs in order to list a job's files.
kiln_library(kiln_formats_light
  SOURCES
    inflate.cc
    artpack/container.cc artpack/entries.cc artpack/fields.cc artpack/lighting.cc artpack/manifest.cc
    artpack/model_entries.cc artpack/setting_entries.cc artpack/surface_entries.cc
    atlas/file.cc
    document/json.cc document/json_formats.cc document/json_parser.cc document/json_values.cc document/json_writer.cc
    document/text_encoding.cc document/toml_parser.cc document/tree_builder.cc document/xml.cc
    effects/art_files.cc effects/catalogue.cc effects/character_table.cc effects/curves.cc effects/layers.cc
    effects/library.cc
    fbx/binary_parser.cc fbx/document.cc fbx/hierarchy.cc fbx/materials.cc fbx/outline.cc fbx/record.cc
    fbx/text_parser.cc fbx/textures.cc
    gltf/container.cc gltf/outline.cc
    model/factors.cc model/outline.cc model/source_material.cc model/stand_ins.cc
    obj/contents.cc obj/library.cc obj/outline.cc obj/statements.cc
    scene/scene_file.cc
    sheet/folder.cc sheet/index.cc sheet/options.cc
    sprite/layer_index.cc sprite/views.cc
    tiled/cells.cc tiled/element.cc tiled/layout.cc tiled/map_reader.cc tiled/properties.cc tiled/tilesets.cc
    town/terrain_file.cc town/town_file.cc town/values.cc
    vox/document.cc
    world/direction.cc world/manifest.cc
  PUBLIC kiln_trees kiln_camera kiln_effects kiln_showcase_layout
  PRIVATE
    absl::strings kiln_embedded PkgConfig::RapidJson tomlplusplus::tomlplusplus PkgConfig::Expat PkgConfig::Deflate
    ZLIB::ZLIB PkgConfig::Zstd)

kiln_library(kiln_formats
  SOURCES
    artpack/advice.cc artpack/level.cc artpack/opened_pack.cc artpack/packed_file.cc artpack/pictures.cc
    artpack/recipe.cc artpack/source.cc
    aseprite/blend.cc aseprite/flatten.cc aseprite/reader.cc aseprite/writer.cc
    atlas/aseprite_export.cc atlas/frame.cc atlas/item_names.cc atlas/reader.cc atlas/tags.cc atlas/timeline.cc
    atlas/packed_check.cc atlas/packed_writer.cc
    engines/godot.cc engines/godot_frames.cc engines/godot_items.cc engines/godot_scenes.cc engines/godot_text.cc
    engines/phaser.cc
    effects/art.cc effects/characters.cc
    fbx/arrays.cc fbx/blend_shapes.cc fbx/clips.cc fbx/geometry.cc fbx/key_curve.cc fbx/reader.cc fbx/skins.cc
    fbx/take.cc fbx/transform.cc
    gltf/accessors.cc gltf/buffers.cc gltf/clips.cc gltf/draco.cc gltf/layout.cc
    gltf/materials.cc gltf/meshes.cc gltf/nodes.cc gltf/reader.cc gltf/specular_glossiness.cc gltf/writer.cc
    gltf/check/accessors.cc gltf/check/animations.cc gltf/check/meshes.cc gltf/check/model_check.cc
    gltf/check/resources.cc gltf/check/scenes.cc gltf/check/schema.cc gltf/check/structure.cc
    heightmap/esri_ascii.cc heightmap/gdal_xml.cc heightmap/geotiff.cc heightmap/ground_size.cc heightmap/interpret.cc
    heightmap/prj.cc heightmap/raw.cc heightmap/reader.cc heightmap/tiff_file.cc
    model/budget.cc model/materials.cc model/model_builder.cc model/polygons.cc model/reader.cc
    module_loader.cc
    obj/geometry.cc obj/reader.cc
    palette/palette_file.cc
    picture/animation.cc picture/apng_reader.cc picture/exr_reader.cc picture/gif_reader.cc
    picture/gif_writer.cc picture/jpeg.cc
    picture/picture.cc picture/picture_cache.cc picture/plain_png.cc picture/png.cc picture/png_chunks.cc picture/presentation.cc
    sheet/loader.cc
    sprite/aseprite_file.cc sprite/atlas_writer.cc sprite/clip_index.cc sprite/description.cc
    sprite/markers.cc sprite/reader.cc sprite/rules.cc sprite/writer.cc
    tiled/tileset_writer.cc
    video/part_file.cc video/video.cc
    vox/mesher.cc vox/reader.cc
  PUBLIC kiln_formats_light kiln_render
  PRIVATE
    absl::flat_hash_set absl::strings PNG::PNG PkgConfig::Deflate PkgConfig::Tiff PkgConfig::Webp GIF::GIF PkgConfig::LibavUtil
    ${Draco_LIBRARY} meshoptimizer::meshoptimizer ZLIB::ZLIB PkgConfig::Zstd kiln_parallel)
foreach(version 3 4)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/godot${version}/*)
  kiln_embed(kiln_godot${version} formats/engines/godot_runtime.h Godot${version}File ${scripts})
  target_link_libraries(kiln_formats PRIVATE kiln_godot${version})
endforeach()
kiln_forbid(kiln_formats kiln_jobs kiln_service _protos protobuf gRPC)
set_source_files_properties(picture/picture.cc PROPERTIES COMPILE_DEFINITIONS KILN_OPENIMAGEIO_VERSION="${OpenImageIO_VERSION}")
# Lets the compiler vectorise its loops.
kiln_compile_alone(OPTIONS -O3 FILES picture/png.cc video/planes.cc)

add_library(kiln-pictures MODULE)
kiln_configure(kiln-pictures SOURCES picture/picture_module.cc heightmap/geodesy_module.cc
  PRIVATE PkgConfig::OpenImageIO PkgConfig::Lcms PkgConfig::Proj ${GeoTiff_LIBRARY} fmt::fmt)
target_include_directories(kiln-pictures SYSTEM PRIVATE ${GeoTiff_INCLUDE_DIR})

# A module cannot call into the program, so this one has its own copy of what Grid needs.
add_library(kiln-video MODULE)
kiln_configure(kiln-video
  SOURCES
    ../base/memory.cc video/planes.cc video/video_module.cc video/video_reader.cc video/video_writer.cc
  PRIVATE PkgConfig::Libav PkgConfig::LibavUtil PkgConfig::Deflate absl::statusor fmt::fmt)

set_target_properties(kiln-pictures kiln-video PROPERTIES KILN_PCH NONE PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
if(NOT KILN_SANITIZE)
  target_link_options(kiln-pictures PRIVATE -Wl,-z,defs)
  target_link_options(kiln-video PRIVATE -Wl,-z,defs)
endif()
