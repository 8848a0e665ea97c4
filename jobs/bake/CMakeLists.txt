kiln_job_kind(bake LIGHT command.cc HEAVY plan.cc runner.cc)
