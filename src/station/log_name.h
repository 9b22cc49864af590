/* Where the log of a program that Weir was preloaded into goes: under Darshan's names. */
#pragma once

#include "launch/post.h"

/* Whether the settings name a place for logs. */
bool weir_log_is_wanted(const struct weir_settings *settings);

/* Sets the ledger's destination, having checked that it can be written. */
bool weir_log_name(struct weir_post *post, const char *program, pid_t pid,
                   struct weir_error *error);
