# What a kind's light half uses, in the client and the daemon.
kiln_library(kiln_jobs_kit_light
  SOURCES
    command.cc command_line.cc option_keys.cc option_values.cc options.cc recording/settings.cc
    disk_tree.cc effect_inputs.cc effect_options.cc html.cc input_list.cc model_inputs.cc pack_inputs.cc
    pack_levels.cc reference_rule.cc sheet_files.cc
  PUBLIC kiln_formats_light kiln_jobs_specs kiln_effect_protos kiln_recording_protos
  PRIVATE absl::strings kiln_embedded)
kiln_library(kiln_jobs_specs SOURCES spec_checks.cc PRIVATE protobuf::libprotobuf)

# What its heavy half uses, in the job process.
kiln_library(kiln_jobs_kit
  SOURCES
    effect_sheets.cc effect_tasks.cc job.cc sheet_index_task.cc views_level.cc recording/parts.cc recording/recorder.cc
  PUBLIC kiln_jobs_kit_light kiln_formats kiln_task_protos
  PRIVATE kiln_parallel)
