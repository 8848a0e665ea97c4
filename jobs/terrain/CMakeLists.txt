add_subdirectory(sim)
kiln_job_kind(terrain LIGHT command.cc HEAVY
  basis_handover.cc briefing.cc descriptions.cc engines.cc far_view.cc file_source.cc film.cc outputs.cc runner.cc
  tiles.cc)
target_link_libraries(kiln_jobs_terrain_heavy PUBLIC kiln_terrain_sim PRIVATE meshoptimizer::meshoptimizer)
kiln_example(terrain TRY "kiln terrain World.json -o landscape" WITH worlds/island.json World.json)
