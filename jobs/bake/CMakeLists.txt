kiln_job_kind(bake
  LIGHT command.cc conflicts.cc manifest.cc setting_keys.cc settings.cc
  HEAVY advice.cc layer_parts.cc loading.cc materials.cc outfits.cc outputs.cc paints.cc patterns.cc plan.cc poses.cc requests.cc runner.cc
    subject.cc takes.cc validators.cc)
kiln_example(bake TRY "kiln bake bake.json -o sprites" WITH bake.json bake.json models models)
kiln_example(character TRY "kiln bake hero/bake.json -o sprites"
  WITH wardrobe hero characters/fighter.glb characters/fighter.glb characters/sword.glb characters/sword.glb
    characters/bow.glb characters/bow.glb characters/staff.glb characters/staff.glb)
