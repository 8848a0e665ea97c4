kiln_job_kind(check LIGHT command.cc HEAVY outline.cc runner.cc stack.cc validators.cc)
target_link_libraries(kiln_jobs_check_heavy PRIVATE kiln_parallel)
kiln_example(check TRY "kiln check ." WITH bake.json bake.json models models worlds/island.json World.json)
