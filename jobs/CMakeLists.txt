set(kinds
  bake
  check
  gallery
  key
  pack
  scene
  sheets
  survey
  terrain
  town
  vfx
  views
)

# kiln_job_kind(NAME LIGHT file... HEAVY file...) builds a kind's two halves and protos/kiln/v1/NAME.proto.
function(kiln_job_kind name)
  cmake_parse_arguments(ARG "" "" "LIGHT;HEAVY" ${ARGN})
  set(prefix kiln_jobs_${name})
  kiln_protos(${prefix}_protos ROOT ${PROJECT_SOURCE_DIR}/protos FILES kiln/v1/${name}.proto
    PUBLIC kiln_recording_protos)
  kiln_library(${prefix}_light SOURCES ${ARG_LIGHT} PUBLIC ${prefix}_protos kiln_media_light)
  kiln_library(${prefix}_heavy SOURCES ${ARG_HEAVY} PUBLIC ${prefix}_light kiln_jobs_runner kiln_media)
endfunction()

# kiln_example(KIND FROM folder FILES glob... TRY command) gives `kiln init KIND` those files of a folder in assets/.
function(kiln_example kind)
  cmake_parse_arguments(ARG "" "FROM;TRY" "FILES" ${ARGN})
  set(folder ${PROJECT_SOURCE_DIR}/assets/${ARG_FROM})
  list(TRANSFORM ARG_FILES PREPEND ${folder}/)
  file(GLOB paths CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${folder} ${ARG_FILES})
  foreach(path IN LISTS paths)
    string(MAKE_C_IDENTIFIER "kiln_example_${kind}_${path}" symbol)
    set_property(GLOBAL APPEND PROPERTY example_files ${folder}/${path})
    set_property(GLOBAL APPEND_STRING PROPERTY example_data "KILN_EMBED(${symbol}, \"${folder}/${path}\")\n")
    string(APPEND entries "{\"${path}\", {${symbol}, ${symbol}_end}}, ")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY example_table "    {\"${kind}\", \"${ARG_TRY}\", {${entries}}},\n")
endfunction()

kiln_library(kiln_jobs_core
  SOURCES input_list.cc problems.cc references.cc spec_checks.cc trees.cc
  PUBLIC kiln_files
  PRIVATE protobuf::libprotobuf)
kiln_library(kiln_jobs_runner SOURCES job.cc PUBLIC kiln_jobs_core kiln_task_protos)
add_subdirectory(media)

foreach(kind IN LISTS kinds)
  add_subdirectory(${kind})
  list(APPEND light_halves kiln_jobs_${kind}_light)
  list(APPEND heavy_halves kiln_jobs_${kind}_heavy)
  string(APPEND kind_list " X(${kind})")
endforeach()
file(CONFIGURE OUTPUT ${KILN_GENERATED}/kind_list.h CONTENT "#define KILN_FOR_EACH_KIND(X)${kind_list}\n")

foreach(property example_files example_data example_table)
  get_property(${property} GLOBAL PROPERTY ${property})
endforeach()
configure_file(examples.cc.in ${KILN_GENERATED}/examples.cc)
set_source_files_properties(${KILN_GENERATED}/examples.cc PROPERTIES OBJECT_DEPENDS "${example_files}")
kiln_library(kiln_jobs_examples SOURCES ${KILN_GENERATED}/examples.cc)

kiln_library(kiln_jobs_light SOURCES batch.cc kinds.cc PUBLIC ${light_halves})
kiln_library(kiln_jobs_heavy SOURCES runners.cc PUBLIC ${heavy_halves} kiln_jobs_light)
kiln_forbid(kiln_jobs_heavy kiln_service gRPC)
