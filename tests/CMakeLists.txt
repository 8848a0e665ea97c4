find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# Tests compile much faster unoptimised, and spend their time in the libraries anyway.
add_compile_options(-O0)

file(CREATE_LINK ../bin/kiln-pictures.so ${CMAKE_CURRENT_BINARY_DIR}/kiln-pictures.so SYMBOLIC)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# kiln_tests(LAYER library...) builds every *_test.cc of a folder into one program, which `launcher` runs if it is set.
function(kiln_tests layer)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*_test.cc)
  kiln_program(${layer}_tests SOURCES ${sources} PRIVATE ${ARGN} GTest::gmock_main rapidcheck)
  add_test(NAME ${layer} COMMAND ${launcher} $<TARGET_FILE:${layer}_tests> --gtest_brief=1)
  set_tests_properties(${layer} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endfunction()

kiln_tests(base kiln_files)
kiln_tests(render kiln_render glad PkgConfig::Highway)
kiln_tests(terrain kiln_terrain_sim)
kiln_tests(jobs kiln_jobs_heavy absl::strings)

# The readers, on damaged samples. With libFuzzer, `fuzzer` searches for more.
kiln_library(kiln_fuzz SOURCES fuzz/mutator.cc fuzz/readers.cc fuzz/samples.cc PUBLIC kiln_jobs_heavy PRIVATE absl::strings)
target_compile_options(kiln_fuzz PRIVATE -O1)
target_compile_definitions(kiln_fuzz PUBLIC KILN_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/releases/0.1/inputs")
kiln_tests(fuzz kiln_fuzz)
target_compile_definitions(fuzz_tests PRIVATE KILN_FOUND="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/found")
if(KILN_SANITIZE MATCHES fuzzer)
  kiln_program(fuzzer SOURCES fuzz/fuzzer.cc PRIVATE kiln_fuzz)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  # Only compiled, for the linter's sake.
  kiln_library(fuzzer SOURCES fuzz/fuzzer.cc PRIVATE kiln_fuzz)
endif()

kiln_program(gpu-check SOURCES gpu/main.cc gpu/subjects.cc PRIVATE kiln_render glad)
target_compile_options(gpu-check PRIVATE -O1)
add_test(NAME gpu COMMAND gpu-check software 2 ${CMAKE_CURRENT_BINARY_DIR}/pictures)

set(launcher ${KILN_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/e2e/servers.py)
kiln_tests(service kiln_service_client kiln_service_command_line kiln_service_farm_store OpenSSL::Crypto SQLite::SQLite3)

# A job process whose one kind misbehaves on request.
kiln_program(probe-job SOURCES service/probe_job.cc PRIVATE kiln_service_job_host)
add_dependencies(service_tests probe-job)

kiln_program(farm-load SOURCES bench/farm_load.cc PRIVATE kiln_service_client kiln_service_farm_store kiln_jobs_light)
target_compile_options(farm-load PRIVATE -O1)

# Other builds only compile it, for the linter's sake.
kiln_library(grpc_order SOURCES support/grpc_order.cc PRIVATE gRPC::grpc)
if(KILN_SANITIZE STREQUAL thread)
  target_sources(kilnd PRIVATE $<TARGET_OBJECTS:grpc_order>)
endif()

add_test(NAME e2e COMMAND ${KILN_PYTHON} -B -m pytest -q -ra -p no:cacheprovider -n 2
  ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
set_tests_properties(e2e PROPERTIES ENVIRONMENT KILN_BIN=${PROJECT_BINARY_DIR}/bin TIMEOUT 1800)
