# The libFuzzer harnesses, which need clang and WEIR_SANITIZE. tests/test_fuzz.py builds them.
target_compile_options(weirlog_objects PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB collect_sources CONFIGURE_DEPENDS src/collect/*.c)
add_library(fuzz_support STATIC tests/fuzz/walk.c ${collect_sources} ${GENERATED}/calls.c)
target_compile_options(fuzz_support PUBLIC -fsanitize=fuzzer-no-link)
target_link_libraries(fuzz_support PUBLIC PkgConfig::LIBDW ${IBERTY})
add_dependencies(fuzz_support generated)

add_custom_target(fuzzers)
foreach(name IN ITEMS fuzz_log fuzz_spool fuzz_trailer)
  add_executable(${name} tests/fuzz/${name}.c)
  target_link_libraries(${name} PRIVATE weirlog_objects fuzz_support -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
