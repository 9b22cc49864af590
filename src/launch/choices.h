/* What follows, before a job starts, from the settings that choose what its log holds. */
#pragma once

#include "launch/post.h"

/* Whether the lists of modules, patterns and ranks hold no junk. */
bool weir_choices_are_sound(const struct weir_settings *settings);

/* Draws the consequences, and puts what the collector needs in the ledger. Junk is passed over and
 * told in `warning`, if that is still empty. */
void weir_choices_settle(struct weir_post *post, struct weir_error *warning);

bool weir_choices_exclude(const struct weir_settings *settings, const char *command);

/* Prints them on standard error, if they ask for that. */
void weir_choices_show(struct weir_settings *settings);
