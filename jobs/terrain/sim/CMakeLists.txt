kiln_library(kiln_terrain_sim
  SOURCES
    continent.cc drainage.cc droplet_kernel.cc erosion.cc field.cc ground.cc maps.cc noise.cc noise_continent.cc
    plate_continent.cc rain.cc resample.cc rivers.cc settling.cc simd.cc spawn_pad.cc stream_power.cc thermal.cc voids.cc
  PUBLIC kiln_base kiln_parallel
  PRIVATE glm::glm PkgConfig::Highway)
# Lets the compiler vectorise the plain loops too. None of these changes a result.
set(options -O3 -fno-math-errno -fno-trapping-math)
target_compile_options(kiln_terrain_sim PRIVATE ${options})
kiln_precompiled_header(kiln_pch_terrain OPTIONS ${options})
set_target_properties(kiln_terrain_sim PROPERTIES KILN_PCH kiln_pch_terrain)
kiln_compile_alone(FILES droplet_kernel.cc noise.cc thermal.cc)
kiln_forbid(kiln_terrain_sim kiln_files kiln_formats kiln_jobs gRPC protobuf OpenImageIO Libav)
