/* Puts a group together from the place that each rank says it has. */
#pragma once

#include "analysis/prose.h"

struct weir_member {
    int64_t place, rank; /* in the group, and in the world */
};

/* Start from zeros, and free `each.items` when done. */
struct weir_members {
    WEIR_VECTOR(struct weir_member) each;
    int64_t size;
};

/* Puts them in the group's order. Gives whether no two claim one place. */
bool weir_members_sort(struct weir_members *members);

/* Sorted members as "0-3,8-14:2,7-4", with "?" for each run of places that none claims. */
const char *weir_members_text(const struct weir_members *members, struct weir_prose *prose);
