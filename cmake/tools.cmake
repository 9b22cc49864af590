# Everything that runs outside the profiled program: the log library and the weir command.
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET libdeflate libisal libzstd)
find_package(BZip2 REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf)
find_library(IBERTY iberty REQUIRED)

file(GLOB_RECURSE log_sources CONFIGURE_DEPENDS src/base/*.c src/model/*.c src/log/*.c src/analysis/*.c src/rewrite/*.c)
add_library(weirlog_objects OBJECT ${log_sources} ${GENERATED}/counters.c)
target_link_libraries(weirlog_objects PUBLIC PkgConfig::COMPRESSION BZip2::BZip2 PkgConfig::SODIUM m)
add_dependencies(weirlog_objects generated)

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c src/collect/*.c src/json/*.c src/launch/*.c)
add_executable(weir ${command_sources} ${GENERATED}/calls.c)
target_link_libraries(weir PRIVATE weirlog_objects PkgConfig::JANSSON PkgConfig::LIBDW ${IBERTY})
install(TARGETS weir DESTINATION bin)
