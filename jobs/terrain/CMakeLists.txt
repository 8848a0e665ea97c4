add_subdirectory(sim)
kiln_job_kind(terrain LIGHT command.cc HEAVY engines.cc file_source.cc film.cc outputs.cc runner.cc)
target_link_libraries(kiln_jobs_terrain_heavy PUBLIC kiln_terrain_sim)
kiln_example(terrain TRY "kiln terrain World.json -o landscape" WITH worlds/island.json World.json)
