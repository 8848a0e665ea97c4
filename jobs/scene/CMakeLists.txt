kiln_job_kind(scene LIGHT command.cc scene_file.cc HEAVY figures.cc runner.cc turntable.cc)
target_link_libraries(kiln_jobs_scene_light PUBLIC glm::glm)
