# Everything that can change an output file goes into the build's id.
set(patterns assets/characters/* assets/effects/* assets/pages/* assets/sheets/_palette.px.js
  base/* jobs/* protos/* render/* shaders/* cmake/*)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE identity CONFIGURE_DEPENDS ${patterns})
list(APPEND identity ${KILN_FONT})
add_custom_command(
  OUTPUT ${KILN_GENERATED}/build_info.cc
  COMMAND ${CMAKE_COMMAND} "-DFILES=${identity}" -DVERSION=${PROJECT_VERSION}
    -DCOMPILER=${CMAKE_CXX_COMPILER_ID}${CMAKE_CXX_COMPILER_VERSION} -DOUTPUT=${KILN_GENERATED}/build_info.cc
    -P ${PROJECT_SOURCE_DIR}/cmake/WriteBuildInfo.cmake
  DEPENDS ${identity}
  VERBATIM)

kiln_library(kiln_base SOURCES memory.cc status.cc text.cc PUBLIC absl::status absl::statusor fmt::fmt)
kiln_library(kiln_parallel SOURCES parallel.cc PRIVATE TBB::tbb)
kiln_library(kiln_files
  SOURCES blake3.cc digest.cc files.cc tree_path.cc ${KILN_GENERATED}/build_info.cc
  PUBLIC kiln_base
  PRIVATE OpenSSL::Crypto PkgConfig::Utf8proc)
