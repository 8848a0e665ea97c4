kiln_job_kind(atlas LIGHT command.cc HEAVY contents.cc runner.cc)
kiln_example(atlas TRY "kiln atlas sprites -o art --engine phaser" WITH examples/scene/sprites sprites)
