kiln_job_kind(atlas LIGHT command.cc HEAVY contents.cc runner.cc sources.cc)
kiln_example(atlas TRY "kiln atlas sprites -o art --engine phaser" WITH examples/scene/sprites sprites)
foreach(module IN LISTS KILN_WEB_RUNTIME)
  cmake_path(GET module FILENAME name)
  list(APPEND runtime ${module} kiln-runtime/${name})
endforeach()
# The two .in files name paths that exist only once the example has been written.
kiln_example(game TRY "kiln run batch.json && python3 -m http.server"
  WITH ${runtime} game/batch.json.in batch.json game/hero.json.in sources/hero.json
  village/scene.json village.json village/bake.json sources/village/bake.json
  village/models sources/village/models models sources/models wardrobe/models sources/wardrobe
  characters sources/characters)
