kiln_job_kind(diff LIGHT command.cc HEAVY compare.cc measure.cc page.cc pairs.cc playback.cc frame_reader.cc runner.cc)
target_link_libraries(kiln_jobs_diff_heavy PRIVATE absl::strings)
kiln_example(diff TRY "kiln diff accepted captured -o report")
