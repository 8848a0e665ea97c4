find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# Tests compile much faster unoptimised, and spend their time in the libraries anyway.
add_compile_options(-O0)
kiln_precompiled_header(kiln_pch_tests DEFINE KILN_PRECOMPILE_PROTOBUF KILN_PRECOMPILE_GTEST)
target_link_libraries(kiln_pch_tests PRIVATE GTest::gmock)

foreach(module kiln-pictures.so kiln-video.so)
  file(CREATE_LINK ../bin/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# kiln_tests(LAYER library...) builds every *_test.cc of a folder into one program, which `launcher` runs if it is set.
function(kiln_tests layer)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*_test.cc)
  kiln_program(${layer}_tests SOURCES ${sources} PRIVATE ${ARGN} GTest::gmock_main rapidcheck)
  # Each test file is compiled alone, so that it may name its helpers as it likes.
  set_target_properties(${layer}_tests PROPERTIES KILN_PCH kiln_pch_tests UNITY_BUILD OFF)
  add_test(NAME ${layer} COMMAND ${launcher} $<TARGET_FILE:${layer}_tests> --gtest_brief=1)
  set_tests_properties(${layer} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600 LABELS "unit;quick")
endfunction()

# Of all the tests, only this may call OpenGL.
kiln_library(kiln_test_driver SOURCES support/driver.cc PRIVATE glad fmt::fmt)
set_target_properties(kiln_test_driver PROPERTIES KILN_PCH NONE)

kiln_tests(base kiln_files kiln_sandbox)
kiln_tests(render kiln_render kiln_test_driver PkgConfig::Highway)
kiln_tests(terrain kiln_terrain_sim)
kiln_tests(jobs kiln_jobs_heavy absl::strings ZLIB::ZLIB)

# The readers, on damaged samples. With libFuzzer, `fuzzer` searches for more.
kiln_library(kiln_fuzz SOURCES fuzz/mutator.cc fuzz/readers.cc fuzz/samples.cc PUBLIC kiln_jobs_heavy PRIVATE absl::strings)
target_compile_options(kiln_fuzz PRIVATE -O1)
target_compile_definitions(kiln_fuzz PUBLIC KILN_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/releases/0.1/inputs"
  KILN_NEW_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/samples")
kiln_tests(fuzz kiln_fuzz)
target_compile_definitions(fuzz_tests PRIVATE KILN_FOUND="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/found")
if(KILN_SANITIZE MATCHES fuzzer)
  kiln_program(fuzzer SOURCES fuzz/fuzzer.cc PRIVATE kiln_fuzz)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  # Only compiled, for the linter's sake.
  kiln_library(fuzzer SOURCES fuzz/fuzzer.cc PRIVATE kiln_fuzz)
endif()
target_compile_options(fuzzer PRIVATE -O1)

kiln_library(kiln_gpu_subjects SOURCES gpu/subjects.cc PUBLIC kiln_render)
target_compile_options(kiln_gpu_subjects PRIVATE -O1)
kiln_program(gpu-check SOURCES gpu/main.cc PRIVATE kiln_gpu_subjects kiln_sandbox kiln_test_driver)
target_compile_options(gpu-check PRIVATE -O1)
add_test(NAME gpu COMMAND gpu-check software 2 ${CMAKE_CURRENT_BINARY_DIR}/pictures)
set_tests_properties(gpu PROPERTIES LABELS unit)

set(launcher ${KILN_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/e2e/servers.py)
kiln_tests(service kiln_service_client kiln_service_command_line kiln_service_daemon OpenSSL::Crypto SQLite::SQLite3)
set_tests_properties(service PROPERTIES LABELS "unit;service")

# A job process whose one kind misbehaves on request.
kiln_program(probe-job SOURCES service/probe_job.cc PRIVATE kiln_service_job_host)
target_compile_options(probe-job PRIVATE -O1)
add_dependencies(service_tests probe-job)

kiln_program(farm-load SOURCES bench/farm_load.cc PRIVATE kiln_service_client kiln_service_farm_store kiln_jobs_light)
target_compile_options(farm-load PRIVATE -O1)

kiln_program(read-models SOURCES bench/read_models.cc PRIVATE kiln_formats)
target_compile_options(read-models PRIVATE -O1)

kiln_program(bc7-rate SOURCES bench/bc7_rate.cc PRIVATE kiln_image)
target_compile_options(bc7-rate PRIVATE -O1)

kiln_program(compute-race SOURCES bench/compute_race.cc PRIVATE kiln_gpu_subjects)
target_compile_options(compute-race PRIVATE -O1)

kiln_program(terrain-stages SOURCES bench/terrain_stages.cc PRIVATE kiln_terrain_sim)
target_compile_options(terrain-stages PRIVATE -O1)

# Other builds only compile it, for the linter's sake.
kiln_library(grpc_order SOURCES support/grpc_order.cc PRIVATE gRPC::grpc)
set_target_properties(grpc_order PROPERTIES KILN_PCH NONE)
if(KILN_SANITIZE STREQUAL thread)
  target_sources(kilnd PRIVATE $<TARGET_OBJECTS:grpc_order>)
endif()

# Each file of e2e/ is a test. Those of the service and the browser are listed, and the rest are of the jobs.
set(e2e_service access api aws batch command_lines containers farm faults health http proxies python_client releases secrets service)
set(e2e_browser dashboard pages phaser runtime workbench)
set(e2e_quick api bake check diff inputs key)
file(GLOB files CONFIGURE_DEPENDS e2e/test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" name ${file})
  set(labels e2e)
  foreach(label service browser quick)
    if(name IN_LIST e2e_${label})
      list(APPEND labels ${label})
    endif()
  endforeach()
  if(NOT name IN_LIST e2e_service AND NOT name IN_LIST e2e_browser)
    list(APPEND labels jobs)
  endif()
  add_test(NAME e2e.${name} COMMAND ${KILN_PYTHON} -B -m pytest -q -ra -p no:cacheprovider ${file})
  set_tests_properties(e2e.${name} PROPERTIES LABELS "${labels}" TIMEOUT 1800
    ENVIRONMENT "KILN_BIN=${PROJECT_BINARY_DIR}/bin;MESA_SHADER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/shaders")
endforeach()
