# libweirlog as a shared library, with its headers and package files. The weir command has the same
# objects linked in: it needs the writer too, which is not exported, and so it loads one library less.
include(CMakePackageConfigHelpers)

add_library(weirlog SHARED)
target_link_libraries(weirlog PRIVATE weirlog_objects)
target_link_options(weirlog PRIVATE LINKER:--as-needed,--gc-sections)
set_target_properties(weirlog PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH "")
install(TARGETS weirlog EXPORT weir LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/weir DESTINATION include)

# Both kinds of package file find the prefix from where they lie.
install(EXPORT weir FILE weir-config.cmake NAMESPACE weir:: DESTINATION lib/cmake/weir)
write_basic_package_version_file(weir-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/weir-config-version.cmake DESTINATION lib/cmake/weir)
configure_file(cmake/weirlog.pc.in weirlog.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weirlog.pc DESTINATION lib/pkgconfig)
