kiln_job_kind(town LIGHT command.cc HEAVY export.cc loader.cc runner.cc validator.cc)
target_link_libraries(kiln_jobs_town_heavy PRIVATE kiln_parallel)
kiln_example(town TRY "kiln town town.json --record walk.mp4" WITH town .)
