kiln_library(kiln_image
  SOURCES bc7_block.cc bleed.cc block_codec.cc block_kernel.cc blur.cc color.cc mipmaps.cc oklab.cc packing.cc
    palette.cc resample.cc
  PUBLIC kiln_base kiln_parallel glm::glm
  PRIVATE PkgConfig::Highway)
kiln_forbid(kiln_image kiln_files kiln_render kiln_formats kiln_jobs glad protobuf)
# Unrolls the loops over channels, which saves a quarter of the time.
kiln_compile_alone(OPTIONS -O3 FILES block_kernel.cc)
# It holds the implementation of stb's packer.
kiln_compile_alone(FILES packing.cc)
