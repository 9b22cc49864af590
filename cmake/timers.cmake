# libweirtimers, which a program links for <weir/weir.h>. It needs libc alone.
file(GLOB timer_sources CONFIGURE_DEPENDS src/timers/*.c)
add_library(weirtimers SHARED ${timer_sources} src/base/format.c src/base/escape.c)
set_target_properties(weirtimers PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH "")
target_compile_definitions(weirtimers PRIVATE WEIR_RECORDER_IS_OPTIONAL)
weir_sanitize_by_traps(weirtimers)
# Threads run its code as they end, so it must outlive a dlclose.
target_link_options(weirtimers PRIVATE -pthread LINKER:--as-needed,--no-undefined,-z,nodelete)

install(TARGETS weirtimers EXPORT weir LIBRARY DESTINATION lib INCLUDES DESTINATION include)
# A .mod file serves one compiler only, so the Fortran module is shipped as source.
install(FILES bindings/fortran/weir.f90 DESTINATION include/weir)
configure_file(cmake/weirtimers.pc.in weirtimers.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weirtimers.pc DESTINATION lib/pkgconfig)
