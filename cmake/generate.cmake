# Runs the generator over the tables in spec/. It rewrites only the files that change.
file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS gen/*.py spec/*)
file(GLOB wrapper_sources RELATIVE ${PROJECT_SOURCE_DIR}/spec/calls spec/calls/*.calls)
list(TRANSFORM wrapper_sources REPLACE "(.*)\\.calls" "${GENERATED}/wrap_\\1.c")
add_custom_command(
  OUTPUT ${GENERATED}/stamp
  BYPRODUCTS ${GENERATED}/counters.h ${GENERATED}/counters.c ${GENERATED}/calls.h
             ${GENERATED}/calls.c ${GENERATED}/versions.map ${wrapper_sources}
  COMMAND Python3::Interpreter -B -m gen ${GENERATED}
  COMMAND ${CMAKE_COMMAND} -E touch ${GENERATED}/stamp
  DEPENDS ${generator_inputs} src/model/spool.h
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_custom_target(generated DEPENDS ${GENERATED}/stamp)
