# Registers the tests with ctest: one for each cmocka program and one for each pytest file.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(WEIR_PYTEST pytest REQUIRED)

# What the unit tests share, and the parts of the command that they call. Each links what it uses.
file(GLOB unit_support CONFIGURE_DEPENDS tests/unit/support/*.c src/cli/dump*.c src/cli/command.c)
add_library(unit_support STATIC ${unit_support})
target_link_libraries(unit_support PUBLIC PkgConfig::CMOCKA PkgConfig::JANSSON)
add_dependencies(unit_support generated commands)

file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weirlog_objects unit_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300)
endforeach()

if(WEIR_SANITIZE)
  set(selection -m "not plain_build_only")
endif()
file(GLOB program_tests CONFIGURE_DEPENDS tests/test_*.py)
foreach(source IN LISTS program_tests)
  get_filename_component(name ${source} NAME_WE)
  # pytest fails on a file of which no test is selected.
  file(STRINGS ${source} wholly_marked REGEX "^pytestmark = .*plain_build_only")
  if(WEIR_SANITIZE AND wholly_marked)
    continue()
  endif()
  add_test(NAME program/${name}
    COMMAND ${WEIR_PYTEST} ${selection} ${source}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(program/${name} PROPERTIES
    ENVIRONMENT TEST_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
endforeach()

# Python was not built with ASan, so its runtime must be loaded first, and C++'s for it to wrap.
if(WEIR_SANITIZE)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(TEST program/test_python APPEND PROPERTY ENVIRONMENT
               LD_PRELOAD=${asan}:libstdc++.so.6 ASAN_OPTIONS=detect_leaks=0)
endif()
