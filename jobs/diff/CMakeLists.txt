kiln_job_kind(diff LIGHT command.cc
  HEAVY compare.cc documents.cc frame_reader.cc measure.cc page.cc pairs.cc panels.cc playback.cc runner.cc
    sprite_maps.cc sprites.cc summary.cc)
target_link_libraries(kiln_jobs_diff_heavy PRIVATE absl::strings)
kiln_example(diff TRY "kiln diff accepted captured -o report")
