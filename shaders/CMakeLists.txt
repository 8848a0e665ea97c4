# Embeds every shader, the label font, and Kiln's own effects, characters, pages and scripts, behind render/embedded.h.
file(GLOB files CONFIGURE_DEPENDS *.vert *.frag *.glsl ../assets/effects/* ../assets/characters/* ../assets/pages/*
  ../assets/sheets/_palette.px.js ../jobs/sheets/*.js)
kiln_embed(kiln_embedded render/embedded.h EmbeddedFile ${files} ${KILN_FONT})
