kiln_job_kind(vfx LIGHT command.cc HEAVY runner.cc sheet.cc validators.cc)
