kiln_job_kind(atlas LIGHT command.cc HEAVY contents.cc runner.cc)
