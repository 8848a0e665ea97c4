kiln_job_kind(diff LIGHT command.cc HEAVY compare.cc measure.cc page.cc pairs.cc reel.cc runner.cc)
kiln_example(diff TRY "kiln diff accepted captured -o report")
