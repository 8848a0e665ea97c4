kiln_library(kiln_showcase_layout SOURCES showcase_layout.cc PUBLIC kiln_base kiln_camera glm::glm)
