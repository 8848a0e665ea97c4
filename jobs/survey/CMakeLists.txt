kiln_job_kind(survey LIGHT command.cc HEAVY look.cc page.cc plan.cc runner.cc)
kiln_example(survey TRY "kiln survey models meadow -o survey" WITH models models meadow meadow)
