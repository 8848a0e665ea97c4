set(KILN_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${KILN_GENERATED})

# kiln_defer(FUNCTION argument...) calls it once every target exists.
function(kiln_defer function)
  list(JOIN ARGN "]] [[" arguments)
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL ${function} [[${arguments}]])")
endfunction()

function(kiln_configure name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  target_sources(${name} PRIVATE ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(${name} SYSTEM PUBLIC ${KILN_GENERATED})
  target_compile_options(${name} PRIVATE ${KILN_WARNINGS})
  kiln_compile_by_folder(${name} ${ARG_SOURCES})
  kiln_defer(kiln_choose_precompiled_header ${name})
endfunction()

# kiln_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
function(kiln_library name)
  add_library(${name} STATIC)
  kiln_configure(${name} ${ARGN})
endfunction()

# kiln_program(NAME SOURCES file... [PRIVATE library...])
function(kiln_program name)
  add_executable(${name})
  kiln_configure(${name} ${ARGN})
endfunction()

# kiln_embed(NAME HEADER FUNCTION file...) is a library that defines kiln::FUNCTION, which gives a file's bytes by its name.
function(kiln_embed target header function)
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER "${target}_${name}" symbol)
    string(APPEND data "KILN_EMBED(${symbol}, \"${file}\")\n")
    string(APPEND lookup "  if (name == \"${name}\") return {${symbol}, ${symbol}_end};\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cc.in ${KILN_GENERATED}/${target}.cc)
  # A unity file would not inherit these dependencies.
  set_source_files_properties(${KILN_GENERATED}/${target}.cc PROPERTIES OBJECT_DEPENDS "${ARGN}"
    SKIP_UNITY_BUILD_INCLUSION ON)
  kiln_library(${target} SOURCES ${KILN_GENERATED}/${target}.cc)
endfunction()

# kiln_protos(NAME [GRPC] ROOT folder FILES proto... [PUBLIC library...])
# Builds the files' messages or, with GRPC, only their services.
function(kiln_protos name)
  cmake_parse_arguments(ARG "GRPC" "ROOT" "FILES;PUBLIC" ${ARGN})
  set(suffix pb)
  set(flags --cpp_out=${KILN_GENERATED})
  set(runtime protobuf::libprotobuf)
  if(ARG_GRPC)
    set(suffix grpc.pb)
    set(flags --grpc_out=${KILN_GENERATED} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    set(runtime gRPC::grpc++)
  endif()
  add_library(${name} STATIC)
  foreach(proto IN LISTS ARG_FILES)
    string(REGEX REPLACE "proto$" ${suffix} stem ${KILN_GENERATED}/${proto})
    add_custom_command(
      OUTPUT ${stem}.cc ${stem}.h
      COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR}/protos -I${ARG_ROOT} ${flags} ${ARG_ROOT}/${proto}
      DEPENDS ${ARG_ROOT}/${proto}
      VERBATIM)
    target_sources(${name} PRIVATE ${stem}.cc)
  endforeach()
  target_include_directories(${name} SYSTEM PUBLIC ${KILN_GENERATED})
  target_link_libraries(${name} PUBLIC ${runtime} ${ARG_PUBLIC})
  target_compile_options(${name} PRIVATE -O1)
  kiln_defer(kiln_choose_precompiled_header ${name})
endfunction()

# Sets RESULT to TARGET and all that it links, however indirectly.
function(kiln_linked_libraries target result)
  set(pending ${target})
  set(seen)
  while(pending)
    list(POP_FRONT pending library)
    if(library IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${library})
    if(TARGET ${library})
      get_target_property(links ${library} LINK_LIBRARIES)
      if(links)
        list(APPEND pending ${links})
      endif()
    endif()
  endwhile()
  set(${result} ${seen} PARENT_SCOPE)
endfunction()

# kiln_forbid(TARGET pattern...) stops the configuration if TARGET links, however indirectly, a library whose
# name matches a pattern.
function(kiln_forbid target)
  list(JOIN ARGN "|" pattern)
  kiln_defer(kiln_check_links ${target} ${pattern})
endfunction()

function(kiln_check_links target pattern)
  kiln_linked_libraries(${target} libraries)
  list(FILTER libraries INCLUDE REGEX "${pattern}")
  if(libraries)
    message(FATAL_ERROR "${target} must not link ${libraries}: see docs/architecture.md")
  endif()
endfunction()
