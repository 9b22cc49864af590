# Registers the tests with ctest: one for each cmocka program and one for each pytest file.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(WEIR_PYTEST pytest REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weirlog_objects PkgConfig::CMOCKA)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300)
endforeach()

file(GLOB program_tests CONFIGURE_DEPENDS tests/test_*.py)
foreach(source IN LISTS program_tests)
  get_filename_component(name ${source} NAME_WE)
  # A file opts out of the sanitizer build with the `plain_build_only` marker.
  file(STRINGS ${source} opts_out REGEX "^pytestmark = .*plain_build_only")
  if(WEIR_SANITIZE AND opts_out)
    continue()
  endif()
  add_test(NAME program/${name}
    COMMAND ${WEIR_PYTEST} ${source}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(program/${name} PROPERTIES
    ENVIRONMENT TEST_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
endforeach()
