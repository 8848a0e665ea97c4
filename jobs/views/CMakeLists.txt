kiln_job_kind(views LIGHT command.cc HEAVY quad.cc runner.cc)
