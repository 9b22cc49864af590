# The manual and the modulefile of an installed prefix, and the .deb that `cpack` makes of it.
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/weir)
install(DIRECTORY docs DESTINATION share/doc/weir)
install(FILES packaging/modulefile DESTINATION share/modulefiles/weir RENAME ${PROJECT_VERSION})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Weir contributors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler of file I/O and messages in parallel programs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Weir tells where a job's time went and what to change, with no recompiling.
It counts POSIX, stdio, HDF5, netCDF, MPI and OpenSHMEM calls, and reads and
writes Darshan logs. The C libraries and their headers are included.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian/stage.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Asked to write shlibs itself, CPack would warn of libweir.so, which nothing links to.
configure_file(packaging/debian/shlibs.in shlibs @ONLY)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/shlibs
                                       ${PROJECT_SOURCE_DIR}/packaging/debian/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)
include(CPack)
