# Each file of shapes/ is in the registry, under its own name.
file(GLOB shapes CONFIGURE_DEPENDS shapes/*.cc)
foreach(file IN LISTS shapes)
  get_filename_component(name ${file} NAME_WE)
  string(SUBSTRING ${name} 0 1 initial)
  string(SUBSTRING ${name} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND shape_list " X(${initial}${rest}, ${name})")
endforeach()
file(CONFIGURE OUTPUT ${KILN_GENERATED}/shape_list.h CONTENT "#define KILN_FOR_EACH_SHAPE(X)${shape_list}\n")

# Effects as far as their triangles. It has no OpenGL, so that a client can read them.
kiln_library(kiln_effects
  SOURCES
    art_builder.cc cue_copy.cc effect.cc live_layer.cc parts.cc playback.cc shape.cc shape_builder.cc view.cc ${shapes}
  PUBLIC kiln_base kiln_camera glm::glm)
kiln_forbid(kiln_effects kiln_render glad)
