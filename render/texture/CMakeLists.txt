# Needs no OpenGL.
kiln_library(kiln_texture
  SOURCES ../color.cc ../mipmaps.cc bc7_block.cc bleed.cc block_codec.cc block_kernel.cc resample.cc
  PUBLIC kiln_base
  PRIVATE kiln_parallel glm::glm PkgConfig::Highway)
# Unrolls the loops over channels, which saves a quarter of the time.
kiln_compile_alone(OPTIONS -O3 FILES block_kernel.cc)
