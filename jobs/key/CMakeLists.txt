kiln_job_kind(key LIGHT command.cc HEAVY runner.cc)
target_link_libraries(kiln_jobs_key_heavy PRIVATE kiln_parallel)
kiln_example(key TRY "kiln key cottage.jpg -o paintings")
