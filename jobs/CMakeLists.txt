set(kinds
  bake
  check
  gallery
  pack
  scene
  sheets
  survey
  terrain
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

kiln_library(kiln_jobs_light SOURCES batch.cc kinds.cc PUBLIC ${light_halves})
kiln_library(kiln_jobs_heavy SOURCES runners.cc PUBLIC ${heavy_halves} kiln_jobs_light)
kiln_forbid(kiln_jobs_heavy kiln_service gRPC)
