set(glad ${KILN_GENERATED}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${KILN_PYTHON} -m glad --reproducible --quiet --api gl:core=4.6 --extensions= --out-path ${glad} c
  VERBATIM)
add_library(glad STATIC ${glad}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad}/include)

add_subdirectory(effects)
add_subdirectory(painted)
add_subdirectory(sheets)

kiln_library(kiln_render
  SOURCES
    projection.cc self_test.cc
    bake/atlas.cc bake/baker.cc bake/camera.cc bake/glass.cc bake/ground.cc bake/lit_view.cc bake/peel.cc bake/preview.cc
    bake/reduce.cc bake/sprite.cc bake/sprite_set.cc bake/subsample_renderer.cc bake/snapshot.cc bake/thumbnail.cc bake/views.cc
    effects/vignette.cc
    geometry/animation.cc geometry/culling.cc geometry/model.cc geometry/pose.cc geometry/rigging.cc
    geometry/scale_inheritance.cc geometry/shading_frames.cc geometry/shells.cc geometry/skinning.cc geometry/surface.cc
    geometry/triangulation.cc
    gl/device.cc gl/download.cc gl/objects.cc gl/pass.cc gl/resources.cc
    landscape/land.cc landscape/orbit.cc landscape/relief.cc
    painted/moving_shadows.cc painted/town_movie.cc painted/town_renderer.cc
    scene/cel.cc scene/director.cc scene/gbuffer.cc scene/lamp_shadows.cc scene/scene_movie.cc scene/sky_shadows.cc
    scene/stamp.cc scene/track.cc
    sheets/effect_bake.cc sheets/playing.cc sheets/sheet_renderer.cc sheets/showcase.cc
    stage/board.cc stage/character.cc stage/frame.cc stage/label.cc stage/meadow.cc stage/movie.cc stage/sky.cc
    stage/toon_light.cc stage/toon_meshes.cc stage/toon_movie.cc stage/toon_renderer.cc
  PUBLIC kiln_base kiln_effects kiln_embedded kiln_painted kiln_sheet_stand kiln_image glm::glm
  PRIVATE kiln_parallel absl::flat_hash_map glad PkgConfig::Egl PkgConfig::Fribidi Freetype::Freetype)
kiln_forbid(kiln_render kiln_files kiln_formats kiln_jobs gRPC protobuf OpenImageIO Libav)
# Lets the compiler vectorise their loops. None of these changes a result.
kiln_compile_alone(OPTIONS -O3 -fno-math-errno -fno-trapping-math
  FILES landscape/relief.cc scene/lamp_shadows.cc scene/sky_shadows.cc scene/stamp.cc)
