kiln_library(kiln_showcase_layout SOURCES showcase_layout.cc PUBLIC kiln_base glm::glm)
