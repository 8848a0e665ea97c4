kiln_job_kind(scene LIGHT command.cc scene_file.cc HEAVY figures.cc runner.cc turntable.cc)
