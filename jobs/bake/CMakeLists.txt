kiln_job_kind(bake
  LIGHT command.cc manifest.cc settings.cc
  HEAVY advice.cc delivery.cc plan.cc runner.cc subject.cc validators.cc)
