# Everything that can change an output file goes into the build's id.
set(patterns assets/characters/* assets/effects/* assets/pages/* assets/sheets/_palette.px.js
  base/* formats/* image/* jobs/* protos/* render/* runtime/godot3/* runtime/godot4/* shaders/* cmake/*)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE identity CONFIGURE_DEPENDS ${patterns})
list(APPEND identity ${KILN_FONT})
add_custom_command(
  OUTPUT ${KILN_GENERATED}/build_id.cc
  COMMAND ${CMAKE_COMMAND} "-DFILES=${identity}"
    -DSALT=${PROJECT_VERSION}${CMAKE_CXX_COMPILER_ID}${CMAKE_CXX_COMPILER_VERSION} -DOUTPUT=${KILN_GENERATED}/build_id.cc
    -P ${PROJECT_SOURCE_DIR}/cmake/WriteBuildId.cmake
  DEPENDS ${identity}
  VERBATIM)

# Only the service links it, so that an edit does not relink every test.
kiln_library(kiln_build_id SOURCES ${KILN_GENERATED}/build_id.cc)

kiln_library(kiln_base
  SOURCES memory.cc status.cc text.cc version.cc
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE PkgConfig::Utf8proc)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")
kiln_library(kiln_parallel SOURCES parallel.cc PRIVATE TBB::tbb)
kiln_library(kiln_files
  SOURCES blake3.cc digest.cc files.cc tree_path.cc uri.cc
  PUBLIC kiln_base
  PRIVATE OpenSSL::Crypto PkgConfig::UriParser PkgConfig::Utf8proc)
kiln_library(kiln_drivers SOURCES drivers.cc PRIVATE kiln_base)
kiln_library(kiln_sandbox SOURCES sandbox.cc PRIVATE kiln_drivers PkgConfig::Seccomp)
string(COMPARE NOTEQUAL "${KILN_SANITIZE}" "" is_sanitized)
target_compile_definitions(kiln_sandbox PRIVATE KILN_SANITIZED=${is_sanitized})
