kiln_job_kind(gallery LIGHT command.cc selection.cc sheet_pages.cc HEAVY plan.cc runner.cc)
kiln_example(gallery TRY "kiln gallery mine --effects effects.json --catalogue catalogue.json --record mine.mp4"
  WITH examples/vfx .)
