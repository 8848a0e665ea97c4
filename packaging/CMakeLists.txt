# What `cmake --install` and `./dev package` deliver.
include(GNUInstallDirs)
set(root ${PROJECT_SOURCE_DIR})
set(data ${CMAKE_INSTALL_DATADIR})
set(doc ${data}/doc/kiln)

install(TARGETS kiln kilnd kiln-worker kiln-job)
install(TARGETS kiln-pictures kiln-video DESTINATION lib/kiln)
install(DIRECTORY ${root}/protos/kiln/v1 DESTINATION ${data}/kiln/protos/kiln)
install(DIRECTORY ${root}/schemas DESTINATION ${data}/kiln)
install(DIRECTORY ${root}/assets ${root}/docs ${root}/examples DESTINATION ${doc} USE_SOURCE_PERMISSIONS)
install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/LICENSE copyright DESTINATION ${doc})
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION ${doc} RENAME font-copyright OPTIONAL)
install(FILES completion/kiln.bash DESTINATION ${data}/bash-completion/completions RENAME kiln)
install(FILES completion/kiln.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _kiln)
install(FILES completion/kiln.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES systemd/kiln.service systemd/kiln-worker.service DESTINATION lib/systemd/system)

# The man pages are made while installing, when the programs can be asked for their help.
set(made ${CMAKE_CURRENT_BINARY_DIR})
install(CODE "
  execute_process(
    COMMAND ${KILN_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/man_pages.py $<TARGET_FILE:kiln> ${made}/man1
    COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ${made}/man1 DESTINATION ${CMAKE_INSTALL_MANDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME kiln)
set(CPACK_PACKAGE_CONTACT "The Kiln project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "headless render service and batch processor for game art")
set(CPACK_PACKAGE_DESCRIPTION
  "Kiln bakes 3D models into lit sprites, films effects, scenes and painted\ntowns, erodes landscapes, and validates and packs art. It needs no GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# EGL loads its drivers at run time, so no link names them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libegl-mesa0, libgl1-mesa-dri")
include(CPack)
