# Most sources are short, and would spend their time on the same libraries' headers and templates. So targets share a few
# precompiled copies of precompiled.h, and a target's sources in one folder are compiled as one unit.

# kiln_precompiled_header(NAME [DEFINE macro...] [OPTIONS flag...]) makes one copy, which suits only those flags.
function(kiln_precompiled_header name)
  cmake_parse_arguments(ARG "" "" "DEFINE;OPTIONS" ${ARGN})
  list(TRANSFORM ARG_DEFINE REPLACE ".+" "#define \\0\n")
  list(JOIN ARG_DEFINE "" defines)
  file(CONFIGURE OUTPUT ${KILN_GENERATED}/${name}.h CONTENT "${defines}#include \"${PROJECT_SOURCE_DIR}/cmake/precompiled.h\"\n")
  file(CONFIGURE OUTPUT ${KILN_GENERATED}/${name}.cc CONTENT "")
  add_library(${name} OBJECT ${KILN_GENERATED}/${name}.cc)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_compile_options(${name} PRIVATE ${ARG_OPTIONS})
  target_precompile_headers(${name} PRIVATE ${KILN_GENERATED}/${name}.h)
endfunction()

kiln_precompiled_header(kiln_pch)
kiln_precompiled_header(kiln_pch_protobuf DEFINE KILN_PRECOMPILE_PROTOBUF)

# Gives TARGET the copy that its property KILN_PCH names, which may be NONE, or else the one that suits what it links.
function(kiln_choose_precompiled_header target)
  get_target_property(choice ${target} KILN_PCH)
  if(NOT choice)
    kiln_linked_libraries(${target} libraries)
    set(choice NONE)
    if(protobuf::libprotobuf IN_LIST libraries)
      set(choice kiln_pch_protobuf)
    elseif(fmt::fmt IN_LIST libraries)
      set(choice kiln_pch)
    endif()
  endif()
  if(NOT choice STREQUAL NONE)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    target_precompile_headers(${target} REUSE_FROM ${choice})
  endif()
endfunction()

# A source with compile options or definitions of its own stays out of its folder's unit.
function(kiln_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# kiln_compile_alone(FILES file... [OPTIONS flag...]) keeps files of this folder out of any unit, as Highway's kernels need.
function(kiln_compile_alone)
  cmake_parse_arguments(ARG "" "" "OPTIONS;FILES" ${ARGN})
  set_source_files_properties(${ARG_FILES} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(ARG_OPTIONS)
    set_source_files_properties(${ARG_FILES} PROPERTIES COMPILE_OPTIONS "${ARG_OPTIONS}" SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()
