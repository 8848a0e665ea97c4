kiln_job_kind(sheets
  LIGHT command.cc overrides.cc script_text.cc source_inputs.cc source_names.cc
  HEAVY animation_source.cc aseprite_source.cc atlas_source.cc engine.cc frames.cc packer.cc picture_sources.cc
    plan.cc runner.cc script_source.cc search.cc validators.cc watchdog.cc)
target_link_libraries(kiln_jobs_sheets_heavy PRIVATE absl::strings PkgConfig::Mozjs kiln_embedded kiln_sandbox)
kiln_example(sheets TRY "kiln sheets . -o ../vfx" WITH sheets .)
