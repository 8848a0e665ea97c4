kiln_job_kind(key LIGHT command.cc HEAVY runner.cc)
kiln_example(key TRY "kiln key cottage.jpg -o paintings")
