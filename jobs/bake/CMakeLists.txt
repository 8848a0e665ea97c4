kiln_job_kind(bake
  LIGHT command.cc manifest.cc settings.cc
  HEAVY advice.cc outputs.cc paints.cc plan.cc runner.cc subject.cc validators.cc)
kiln_example(bake TRY "kiln bake bake.json -o sprites" WITH bake.json bake.json models models)
