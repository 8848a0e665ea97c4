kiln_job_kind(vfx LIGHT command.cc HEAVY runner.cc validators.cc)
kiln_example(vfx TRY "kiln vfx my_strike --effects effects.json --record strike.mp4")
