# The Python package. pip builds it into a wheel; the tests import it from python/ in their build.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB python_sources CONFIGURE_DEPENDS bindings/python/native/*.c)
add_library(weir_python MODULE ${python_sources} src/cli/show_json.c src/json/summary.c
                               src/json/table.c src/json/values.c)
set_source_files_properties(${python_sources} PROPERTIES COMPILE_DEFINITIONS
                            Py_LIMITED_API=0x030B0000)
target_link_libraries(weir_python PRIVATE Python3::Module weirlog_objects weirtimers
                                          PkgConfig::JANSSON Threads::Threads)
target_link_options(weir_python PRIVATE LINKER:--as-needed,--gc-sections,-Bsymbolic)
set(python_package ${PROJECT_BINARY_DIR}/python/weir)
set_target_properties(weir_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${python_package} INSTALL_RPATH "$ORIGIN")

if(NOT SKBUILD)
  file(GLOB python_modules CONFIGURE_DEPENDS bindings/python/weir/*.py*)
  file(MAKE_DIRECTORY ${python_package})
  foreach(module IN LISTS python_modules)
    get_filename_component(name ${module} NAME)
    file(CREATE_LINK ${module} ${python_package}/${name} SYMBOLIC)
  endforeach()
  return()
endif()

# The command is the executable itself, with no script before it. Its library is not in lib/, which
# `pip install --target` leaves out, but at the same depth, from where it finds the command.
set_source_files_properties(src/launch/environment.c PROPERTIES COMPILE_DEFINITIONS
                            RUNTIME_FOLDER="/libexec/")
install(TARGETS weir DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
install(TARGETS runtime DESTINATION ${SKBUILD_DATA_DIR}/libexec COMPONENT python)
install(TARGETS weir_python DESTINATION weir COMPONENT python)
# A wheel has no links. Under its soname, the one copy also serves C code that has regions.
install(FILES $<TARGET_FILE:weirtimers> DESTINATION weir RENAME libweirtimers.so.0 COMPONENT python)

# How far the package lies from the command differs among installs, so each has its own libraries.
# pip deletes its patchelf after each build, so the path must not be remembered.
unset(PATCHELF CACHE)
get_filename_component(python_folder ${Python3_EXECUTABLE} DIRECTORY)
find_program(PATCHELF patchelf HINTS ${python_folder} REQUIRED)
install(SCRIPT cmake/bundle.cmake COMPONENT python)
install(CODE "
  set(patchelf [[${PATCHELF}]])
  weir_bundle([[${SKBUILD_SCRIPTS_DIR}/weir]] [[${SKBUILD_DATA_DIR}/libexec/weir]] /../libexec/weir)
  weir_bundle([[${SKBUILD_PLATLIB_DIR}/weir/_native.abi3.so]] [[${SKBUILD_PLATLIB_DIR}/weir]] [[]])"
  COMPONENT python)
