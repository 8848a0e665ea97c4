set(kinds
  atlas
  bake
  check
  diff
  gallery
  key
  lods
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
    PUBLIC kiln_effect_protos kiln_recording_protos)
  kiln_library(${prefix}_light SOURCES ${ARG_LIGHT} PUBLIC ${prefix}_protos kiln_jobs_kit_light)
  # The light half needs little speed, and compiles a fifth faster at -O1.
  target_compile_options(${prefix}_light PRIVATE -O1)
  kiln_library(${prefix}_heavy SOURCES ${ARG_HEAVY} PUBLIC ${prefix}_light kiln_jobs_kit)
endfunction()

# kiln_example(KIND TRY command [WITH source place]...) says what `kiln init KIND` writes: the folder assets/examples/KIND,
# and each further file or folder of assets/ at its place.
function(kiln_example kind)
  cmake_parse_arguments(ARG "" "TRY" "WITH" ${ARGN})
  set(pending examples/${kind} . ${ARG_WITH})
  while(pending)
    list(POP_FRONT pending source place)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/assets)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${source}/*)
    if(EXISTS ${source} AND NOT IS_DIRECTORY ${source})
      set(files ${source})
    endif()
    foreach(file IN LISTS files)
      string(REPLACE ${source} ${place} path ${file})
      cmake_path(NORMAL_PATH path)
      string(MD5 digest ${file})
      set_property(GLOBAL APPEND PROPERTY example_files ${file})
      set_property(GLOBAL APPEND PROPERTY example_data "KILN_EMBED(example_${digest}, \"${file}\")\n")
      string(APPEND entries "{\"${path}\", {example_${digest}, example_${digest}_end}}, ")
    endforeach()
  endwhile()
  set_property(GLOBAL APPEND_STRING PROPERTY example_table "    {\"${kind}\", \"${ARG_TRY}\", {${entries}}},\n")
endfunction()

add_subdirectory(kit)

foreach(kind IN LISTS kinds)
  add_subdirectory(${kind})
  list(APPEND light_halves kiln_jobs_${kind}_light)
  list(APPEND heavy_halves kiln_jobs_${kind}_heavy)
  string(APPEND kind_list " X(${kind})")
endforeach()
file(CONFIGURE OUTPUT ${KILN_GENERATED}/kind_list.h CONTENT "#define KILN_FOR_EACH_KIND(X)${kind_list}\n")

kiln_example(run TRY "kiln run batch.json" WITH models models bake.json bake.json scene.json scene.json
  batch.json batch.json)
foreach(property example_files example_data example_table)
  get_property(${property} GLOBAL PROPERTY ${property})
endforeach()
list(REMOVE_DUPLICATES example_data)
list(JOIN example_data "" example_data)
configure_file(examples.cc.in ${KILN_GENERATED}/examples.cc)
set_source_files_properties(${KILN_GENERATED}/examples.cc PROPERTIES OBJECT_DEPENDS "${example_files}"
  SKIP_UNITY_BUILD_INCLUSION ON)
kiln_library(kiln_jobs_examples SOURCES ${KILN_GENERATED}/examples.cc)

kiln_library(kiln_jobs_light SOURCES batch.cc kinds.cc PUBLIC ${light_halves} kiln_api_protos)
kiln_library(kiln_jobs_heavy SOURCES batch_validator.cc planned_outputs.cc runners.cc PUBLIC ${heavy_halves} kiln_jobs_light)
kiln_forbid(kiln_jobs_heavy kiln_service kiln_build_id gRPC)
