kiln_job_kind(views LIGHT command.cc HEAVY runner.cc)
kiln_example(views TRY "kiln views tree.glb -o views" WITH models/tree.glb tree.glb)
