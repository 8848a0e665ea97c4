kiln_job_kind(lods
  LIGHT command.cc
  HEAVY
    chain.cc collapser.cc client_materials.cc entry.cc foliage.cc level_writer.cc mesh.cc preview.cc runner.cc samples.cc shapes.cc
    simplifier.cc triangle_tree.cc)
target_link_libraries(kiln_jobs_lods_heavy PRIVATE absl::strings meshoptimizer::meshoptimizer kiln_parallel)
kiln_example(lods TRY "kiln lods oak/oak.gltf -o levels --foliage"
  WITH meadow/oak/lod0.gltf oak/oak.gltf meadow/oak/lod0.bin oak/lod0.bin meadow/oak/leaves.png oak/leaves.png)
