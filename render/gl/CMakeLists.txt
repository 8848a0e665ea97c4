set(glad ${KILN_GENERATED}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${KILN_PYTHON} -m glad --reproducible --quiet --api gl:core=4.6 --extensions= --out-path ${glad} c
  VERBATIM)
add_library(glad STATIC ${glad}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad}/include)

# glad is private to this library, so no other folder can find its header or call OpenGL.
kiln_library(kiln_gl
  SOURCES device.cc download.cc objects.cc pass.cc resources.cc
  PUBLIC kiln_base kiln_image glm::glm
  PRIVATE kiln_embedded glad PkgConfig::Egl)
