/* Tells programs apart by their command lines. */
#pragma once

#include <stdbool.h>

/* The last component of a command's first word, with its length. */
const char *weir_program_of(const char *command, int *length);

bool weir_is_launcher(const char *command);

/* The name of the program that a command is run for: past a launcher and its options, if any. */
const char *weir_program_behind(char **words);
