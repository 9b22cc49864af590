# Benchmarks, which are built only on request.
add_executable(bench_join EXCLUDE_FROM_ALL bench/join.c)
target_link_libraries(bench_join PRIVATE weirlog_objects)
