kiln_library(kiln_terrain_sim
  SOURCES
    basis.cc brief.cc coast.cc continent.cc course_valleys.cc courses.cc drainage.cc droplet_kernel.cc earthworks.cc
    features.cc field.cc ground.cc lakes.cc lines.cc maps.cc meanders.cc noise.cc noise_continent.cc passes.cc
    patch.cc plate_continent.cc rain.cc resample.cc rivers.cc road_network.cc roads.cc rock.cc rules.cc scales.cc scatter.cc
    settling.cc simd.cc spawn_pad.cc stream_power.cc thermal.cc valleys.cc voids.cc
  PUBLIC kiln_base kiln_parallel glm::glm
  PRIVATE PkgConfig::Highway)
# Lets the compiler vectorise the plain loops too. None of these changes a result.
set(options -O3 -fno-math-errno -fno-trapping-math -fopenmp-simd)
target_compile_options(kiln_terrain_sim PRIVATE ${options})
kiln_precompiled_header(kiln_pch_terrain OPTIONS ${options})
set_target_properties(kiln_terrain_sim PROPERTIES KILN_PCH kiln_pch_terrain)
kiln_compile_alone(FILES droplet_kernel.cc noise.cc thermal.cc)
kiln_forbid(kiln_terrain_sim kiln_files kiln_formats kiln_jobs gRPC protobuf OpenImageIO Libav)
