file(GLOB shaders CONFIGURE_DEPENDS *.vert *.frag *.comp *.glsl)

# Embeds every shader, the label font, and Kiln's own effects, characters, pages and scripts, behind render/embedded.h.
file(GLOB files CONFIGURE_DEPENDS ../assets/effects/* ../assets/characters/* ../assets/pages/*
  ../assets/sheets/_palette.px.js ../jobs/sheets/*.js)
kiln_embed(kiln_embedded render/embedded.h EmbeddedFile ${shaders} ${files} ${KILN_FONT})

# Generates shaders/uniforms.h, which has a struct for each shader's uniforms.
set(header ${KILN_GENERATED}/shaders/uniforms.h)
add_custom_command(OUTPUT ${header} DEPENDS uniforms.py ${shaders} VERBATIM
  COMMAND ${KILN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/uniforms.py ${header} ${shaders})
add_library(kiln_uniforms INTERFACE ${header})
