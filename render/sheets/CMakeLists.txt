kiln_library(kiln_sheet_stand SOURCES stand.cc PUBLIC kiln_base glm::glm)
