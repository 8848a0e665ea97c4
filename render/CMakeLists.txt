add_subdirectory(gl)
add_subdirectory(effects)
add_subdirectory(painted)
add_subdirectory(sheets)

# Cameras need no OpenGL, so that a client can check what a town's would see.
kiln_library(kiln_camera SOURCES core/camera.cc core/projection.cc PUBLIC kiln_base glm::glm PRIVATE kiln_uniforms)

kiln_library(kiln_render
  SOURCES
    self_test.cc
    atlas/cutout.cc atlas/packed_atlas.cc
    bake/atlas.cc bake/baker.cc bake/framing.cc bake/glass.cc bake/ground.cc bake/layers.cc bake/lit_view.cc
    bake/markers.cc bake/peel.cc bake/preview.cc bake/tints.cc
    bake/reduce.cc bake/sprite.cc bake/sprite_set.cc bake/subsample_renderer.cc bake/snapshot.cc bake/thumbnail.cc bake/views.cc
    core/board.cc core/frame.cc core/label.cc core/light.cc core/mesh.cc core/movie.cc core/physical.cc
    effects/vignette.cc
    geometry/animation.cc geometry/bone_map.cc geometry/culling.cc geometry/humanoid.cc geometry/model.cc geometry/pose.cc
    geometry/garment.cc geometry/retarget.cc geometry/rigging.cc geometry/same_rig.cc geometry/posture.cc
    geometry/sampling.cc geometry/shading_frames.cc geometry/shells.cc geometry/skinning.cc geometry/surface.cc geometry/triangulation.cc
    landscape/flight.cc landscape/land.cc landscape/land_stage.cc landscape/orbit.cc landscape/relief.cc
    painted/moving_shadows.cc painted/town_movie.cc
    pixel/features.cc pixel/lines.cc pixel/painter.cc pixel/ramps.cc pixel/regions.cc pixel/shading.cc
    pixel/shadow_map.cc pixel/steady.cc pixel/style.cc pixel/swatches.cc pixel/votes.cc
    scene/animator.cc scene/cel.cc scene/gbuffer.cc scene/lamp_map.cc scene/lamp_shadows.cc scene/scene_movie.cc
    scene/sky_shadows.cc scene/banding.cc scene/flip.cc scene/stamp.cc scene/track.cc
    sheets/effect_bake.cc sheets/effect_take.cc sheets/playing.cc sheets/sheet_renderer.cc sheets/showcase.cc
    toon/bones.cc toon/character.cc toon/effect_meshes.cc toon/meadow.cc toon/pose_cache.cc
    toon/stage_ground.cc toon/toon_movie.cc
  PUBLIC kiln_base kiln_camera kiln_effects kiln_embedded kiln_gl kiln_painted kiln_showcase_layout kiln_image glm::glm
  PRIVATE kiln_parallel kiln_uniforms absl::flat_hash_map absl::strings PkgConfig::Fribidi Freetype::Freetype)
kiln_forbid(kiln_render kiln_files kiln_formats kiln_jobs gRPC protobuf OpenImageIO Libav)
# These options let the compiler vectorise the files' loops. None of them changes a result.
kiln_compile_alone(OPTIONS -O3 -fno-math-errno -fno-trapping-math
  FILES landscape/relief.cc scene/lamp_map.cc scene/sky_shadows.cc scene/stamp.cc)
