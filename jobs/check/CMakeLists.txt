kiln_job_kind(check LIGHT command.cc HEAVY runner.cc)
