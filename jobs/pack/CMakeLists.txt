kiln_job_kind(pack LIGHT command.cc HEAVY binding.cc plan.cc runner.cc)
kiln_example(pack TRY "kiln pack . --out ../meadow.dat" WITH meadow .)
