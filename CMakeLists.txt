cmake_minimum_required(VERSION 3.22)
project(Kiln VERSION 0.2.0 LANGUAGES C CXX)

option(KILN_TESTS "Build the tests" OFF)
set(KILN_SANITIZE "" CACHE STRING "The sanitizers to build with, as for -fsanitize")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/QuickBuild.cmake)

# Each layer links only those above it in this list.
add_subdirectory(base)
add_subdirectory(protos)
add_subdirectory(shaders)
add_subdirectory(runtime)
add_subdirectory(image)
add_subdirectory(render)
add_subdirectory(formats)
add_subdirectory(jobs)
add_subdirectory(service)
add_subdirectory(packaging)

if(KILN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  kiln_program(describe SOURCES tools/describe.cc PRIVATE kiln_jobs_light)
  set_target_properties(describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
endif()
