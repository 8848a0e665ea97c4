# Embeds every shader, the label font, and Kiln's own effects, characters, pages and scripts, behind render/embedded.h.
file(GLOB files CONFIGURE_DEPENDS *.vert *.frag *.glsl ../assets/effects/* ../assets/characters/* ../assets/pages/*
  ../assets/sheets/_palette.px.js ../jobs/sheets/*.js)
list(APPEND files ${KILN_FONT})
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER "kiln_embedded_${name}" symbol)
  string(APPEND KILN_EMBEDDED_DATA "KILN_EMBED(${symbol}, \"${file}\")\n")
  string(APPEND KILN_EMBEDDED_LOOKUP "  if (name == \"${name}\") return {${symbol}, ${symbol}_end};\n")
endforeach()
configure_file(embedded.cc.in ${KILN_GENERATED}/embedded.cc)
set_source_files_properties(${KILN_GENERATED}/embedded.cc PROPERTIES OBJECT_DEPENDS "${files}")
kiln_library(kiln_embedded SOURCES ${KILN_GENERATED}/embedded.cc)
