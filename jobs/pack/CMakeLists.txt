kiln_job_kind(pack LIGHT command.cc HEAVY binding.cc plan.cc runner.cc)
target_link_libraries(kiln_jobs_pack_heavy PRIVATE kiln_parallel)
