# libweir.so, which lives inside the profiled program and links to libc alone.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/runtime/*.c src/layers/*.c)
add_library(runtime SHARED ${runtime_sources} ${wrapper_sources} ${GENERATED}/calls.c
                           src/model/desk.c src/model/settings.c src/model/standing.c
                           src/model/ticket.c src/model/usage.c)
add_dependencies(runtime generated)
set_target_properties(runtime PROPERTIES OUTPUT_NAME weir INSTALL_RPATH "" SKIP_BUILD_RPATH ON
                                         LINK_DEPENDS ${GENERATED}/versions.map)

# A sanitizer's own runtime cannot be preloaded beneath us, so undefined behaviour traps instead.
function(weir_sanitize_by_traps target)
  if(WEIR_SANITIZE)
    target_compile_options(${target} PRIVATE -fno-sanitize=address
                                             -fsanitize-undefined-trap-on-error)
    set_target_properties(${target} PROPERTIES LINK_OPTIONS "")
  endif()
endfunction()
weir_sanitize_by_traps(runtime)

# Cancellation and C++ exceptions unwind through the wrappers. Binding everything at load keeps the
# loader out of signal handlers.
target_compile_options(runtime PRIVATE -U_FORTIFY_SOURCE -fasynchronous-unwind-tables
                                       -ftls-model=initial-exec -fno-plt)
# Tuned for no processor in particular, GCC clears each event with `rep stos`, which takes longer to
# start than the rest of a wrapper. This choice makes it use plain stores, and no new instruction.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(runtime PRIVATE -mtune=skylake-avx512)
endif()
# Following the variables of thousands of wrappers would take much of the build's time.
set_source_files_properties(${wrapper_sources} PROPERTIES COMPILE_OPTIONS
                            "-g1;$<$<BOOL:${WEIR_SANITIZE}>:-O1>")
target_link_options(runtime PRIVATE LINKER:--version-script=${GENERATED}/versions.map
                    LINKER:--as-needed,--no-undefined,-z,now,-z,nodelete)
install(TARGETS runtime DESTINATION lib)
