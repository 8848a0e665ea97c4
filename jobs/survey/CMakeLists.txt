kiln_job_kind(survey LIGHT command.cc HEAVY look.cc page.cc plan.cc runner.cc)
