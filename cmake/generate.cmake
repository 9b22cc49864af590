# Runs the generator over the tables in spec/.
file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS gen/*.py spec/*)
add_custom_command(
  OUTPUT ${GENERATED}/counters.h ${GENERATED}/counters.c
  COMMAND Python3::Interpreter -B -m gen ${GENERATED}
  DEPENDS ${generator_inputs}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_custom_target(generated DEPENDS ${GENERATED}/counters.h)
