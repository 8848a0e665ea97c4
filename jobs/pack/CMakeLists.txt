kiln_job_kind(pack LIGHT command.cc HEAVY binding.cc plan.cc runner.cc)
target_link_libraries(kiln_jobs_pack_heavy PRIVATE kiln_parallel)
kiln_example(pack TRY "kiln pack . --out ../meadow.dat" WITH meadow .)
