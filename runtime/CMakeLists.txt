# Sets KILN_WEB_RUNTIME to the web runtime's modules, which the dashboard and `kiln init game` embed. Kiln builds without
# Node, so the module of shaders, which web/build.js writes for npm, is written here too.
file(GLOB shaders CONFIGURE_DEPENDS web/shaders/* ../shaders/*.glsl ../shaders/shadow_*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  file(READ ${shader} source)
  string(REPLACE "`" "\\`" source "${source}")
  string(APPEND entries "\"${name}\": `${source}`,\n")
endforeach()
file(CONFIGURE OUTPUT ${KILN_GENERATED}/web/glsl.js CONTENT "export const GLSL = {\n@entries@};\n" @ONLY)

file(GLOB modules CONFIGURE_DEPENDS web/src/*.js)
list(FILTER modules EXCLUDE REGEX "/glsl.js$")
set(KILN_WEB_RUNTIME ${modules} ${KILN_GENERATED}/web/glsl.js PARENT_SCOPE)
