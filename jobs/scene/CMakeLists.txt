kiln_job_kind(scene LIGHT command.cc sheets.cc HEAVY figures.cc runner.cc)
kiln_example(scene TRY "kiln scene scene.json --record scene.mp4" WITH scene.json scene.json)
