# Run as a script. Names the build by the content of FILES and by SALT, so equal sources share cached results.
foreach(file IN LISTS FILES)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 build "${SALT}${digests}")
string(SUBSTRING ${build} 0 16 build)
file(WRITE ${OUTPUT} "#include \"base/build_info.h\"
std::string kiln::BuildId() { return \"${build}\"; }
")
