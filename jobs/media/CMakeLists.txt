# What a client needs in order to list a job's files.
kiln_library(kiln_media_light
  SOURCES
    html.cc json.cc json_formats.cc json_parser.cc json_values.cc json_writer.cc model_inputs.cc model_outline.cc
    text_encoding.cc toml.cc
    effects/catalogue.cc effects/character_table.cc effects/layers.cc effects/library.cc
    fbx/binary_parser.cc fbx/document.cc fbx/hierarchy.cc fbx/materials.cc fbx/outline.cc fbx/record.cc
    fbx/text_parser.cc fbx/textures.cc
    gltf/container.cc gltf/outline.cc
    imported/factors.cc imported/source_material.cc imported/stand_ins.cc
    obj/contents.cc obj/library.cc obj/outline.cc obj/statements.cc
    pack/container.cc pack/entries.cc pack/fields.cc pack/lighting.cc pack/manifest.cc pack/model_entries.cc
    pack/pack_inputs.cc pack/setting_entries.cc pack/surface_entries.cc
    recording/flags.cc recording/settings.cc
    sheet/folder.cc sheet/index.cc sheet/options.cc
  PUBLIC kiln_jobs_core kiln_recording_protos kiln_effects kiln_sheet_stand
  PRIVATE absl::strings kiln_embedded nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

kiln_library(kiln_media
  SOURCES
    animation.cc apng_reader.cc codecs.cc exr_reader.cc gif_reader.cc inflate.cc model_reader.cc module_loader.cc
    picture.cc picture_cache.cc png.cc png_chunks.cc presentation.cc video_reader.cc
    aseprite/blend.cc aseprite/flatten.cc aseprite/reader.cc
    effects/characters.cc
    fbx/arrays.cc fbx/blend_shapes.cc fbx/clips.cc fbx/geometry.cc fbx/key_curve.cc fbx/reader.cc fbx/skins.cc fbx/take.cc
    fbx/take_check.cc fbx/transform.cc
    gltf/accessors.cc gltf/buffers.cc gltf/clips.cc gltf/draco.cc gltf/layout.cc gltf/materials.cc gltf/meshes.cc
    gltf/channel_targets.cc gltf/nodes.cc gltf/reader.cc gltf/specular_glossiness.cc
    heightmap/esri_ascii.cc heightmap/gdal_xml.cc heightmap/geotiff.cc heightmap/ground_size.cc heightmap/interpret.cc
    heightmap/prj.cc heightmap/raw.cc heightmap/reader.cc heightmap/srtm.cc heightmap/tiff_file.cc heightmap/xml.cc
    imported/budget.cc imported/materials.cc imported/model_builder.cc imported/picture_finder.cc imported/polygons.cc
    obj/geometry.cc obj/reader.cc
    pack/advice.cc pack/level.cc pack/opened_pack.cc pack/packed_file.cc pack/pictures.cc
    pack/recipe.cc pack/source.cc
    recording/gif.cc recording/palette.cc recording/part_file.cc recording/parts.cc recording/planes.cc
    recording/recorder.cc recording/video.cc
    sheet/index_task.cc sheet/loader.cc
    sprite/atlas_writer.cc sprite/clip_index.cc sprite/description.cc sprite/reader.cc sprite/rules.cc sprite/writer.cc
  PUBLIC kiln_media_light kiln_jobs_runner kiln_render
  PRIVATE
    absl::strings PNG::PNG PkgConfig::Deflate PkgConfig::Tiff PkgConfig::Webp GIF::GIF PkgConfig::Libav
    PkgConfig::Draco PkgConfig::Expat meshoptimizer::meshoptimizer ZLIB::ZLIB PkgConfig::Zstd kiln_parallel)
set_source_files_properties(picture.cc PROPERTIES COMPILE_DEFINITIONS KILN_OPENIMAGEIO_VERSION="${OpenImageIO_VERSION}")
# Lets the compiler vectorise their loops.
kiln_compile_alone(OPTIONS -O3 FILES png.cc recording/planes.cc)

add_library(kiln-pictures MODULE)
kiln_configure(kiln-pictures SOURCES picture_module.cc heightmap/geodesy_module.cc
  PRIVATE PkgConfig::OpenImageIO PkgConfig::Lcms PkgConfig::Proj ${GeoTiff_LIBRARY} fmt::fmt)
target_include_directories(kiln-pictures SYSTEM PRIVATE ${GeoTiff_INCLUDE_DIR})
set_target_properties(kiln-pictures PROPERTIES KILN_PCH NONE PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
