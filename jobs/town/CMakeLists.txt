kiln_job_kind(town
  LIGHT command.cc terrain_file.cc town_file.cc values.cc
  HEAVY export.cc glb.cc loader.cc runner.cc validator.cc)
target_link_libraries(kiln_jobs_town_heavy PRIVATE kiln_parallel)
kiln_example(town TRY "kiln town town.json --record walk.mp4" WITH town .)
