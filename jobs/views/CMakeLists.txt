kiln_job_kind(views LIGHT command.cc HEAVY quad.cc runner.cc)
kiln_example(views TRY "kiln views tree.glb -o views" WITH models/tree.glb tree.glb)
