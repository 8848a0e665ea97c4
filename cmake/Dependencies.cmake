# tools/packages.txt names the Debian package behind each of these.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf MODULE REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(PostgreSQL 14 REQUIRED)
find_package(CURL 7.86 REQUIRED)
find_package(Freetype REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

pkg_check_modules(Archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(Assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(Draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(Egl REQUIRED IMPORTED_TARGET egl)
pkg_check_modules(Fribidi REQUIRED IMPORTED_TARGET fribidi)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(Libav REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)
pkg_check_modules(Mozjs REQUIRED IMPORTED_TARGET mozjs-102)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(Tiff REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
pkg_check_modules(Webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
# OpenImageIO's CMake package insists on its command-line tools being installed.
pkg_check_modules(OpenImageIO REQUIRED IMPORTED_TARGET OpenImageIO)

# The system's own Python sees the distribution's packages; one earlier on PATH may not.
find_program(KILN_PYTHON python3 HINTS /usr/bin REQUIRED)
find_file(KILN_FONT DejaVuSansMono.ttf
  PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts truetype TTF
  REQUIRED)
