# Needs no OpenGL.
kiln_library(kiln_painted
  SOURCES
    audit.cc figure.cc framing.cc gray_shadows.cc ground_map.cc guide.cc heights.cc journey.cc matte.cc piece.cc
    proxy.cc region.cc rig.cc sails.cc set.cc shadows.cc solids.cc walkable.cc
  PUBLIC kiln_base kiln_camera glm::glm
  PRIVATE kiln_parallel kiln_image)
# Lets the compiler vectorise its masks.
kiln_compile_alone(OPTIONS -O3 FILES matte.cc)
