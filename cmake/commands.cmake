# What follows from spec/commands.txt: the options and help of weir, its man pages and its
# completion. Python makes them all, so a cross build has them too.
file(GLOB command_inputs CONFIGURE_DEPENDS gen/cli/*.bash src/analysis/topic_*.c)
add_custom_command(
  OUTPUT ${GENERATED}/commands.stamp
  BYPRODUCTS ${GENERATED}/commands.h
  COMMAND Python3::Interpreter -B -m gen.cli ${PROJECT_BINARY_DIR} ${PROJECT_VERSION}
  COMMAND ${CMAKE_COMMAND} -E touch ${GENERATED}/commands.stamp
  DEPENDS ${generator_inputs} ${command_inputs} src/analysis/topics.def src/model/layers.def
          src/analysis/diff/measure.c src/archive/ranking.c
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_custom_target(commands DEPENDS ${GENERATED}/commands.stamp)
add_dependencies(weir commands)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man ${PROJECT_BINARY_DIR}/share/bash-completion
        DESTINATION share)
