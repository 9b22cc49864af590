/* The value of WEIR_JOB, which tells every process of a job how to count. Safe inside the profiled
 * program. */
#pragma once

#include "base/clock.h"
#include "model/station.h"

#define WEIR_JOB_VARIABLE "WEIR_JOB"

enum { WEIR_SPOOL_FOLDER_LONGEST = 1024, WEIR_TICKET_LONGEST = WEIR_SPOOL_FOLDER_LONGEST + 128 };
enum { WEIR_SLOWEST_CLOCK = 1000 /* ticks a second */ };

struct weir_ticket {
    struct weir_clock clock;
    enum weir_tenure tenure;
    bool is_here; /* it was written on this host; elsewhere its clock and folder mean nothing */
    const char *folder;
};

void weir_ticket_write(const struct weir_ticket *ticket, char text[WEIR_TICKET_LONGEST]);

/* The folder points into the text. */
bool weir_ticket_read(const char *text, struct weir_ticket *ticket);
