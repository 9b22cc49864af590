/* What the harnesses share: a file in memory, and a walk through all that a log holds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* libFuzzer finds these by name. */
#pragma GCC visibility push(default)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
#pragma GCC visibility pop

/* These abort on an error that does not name the file. */
void walk_bytes(const uint8_t *data, size_t size);
/* Closes the file, and returns whether every part was read. */
bool walk_file(int fd);

int empty_file(void);
