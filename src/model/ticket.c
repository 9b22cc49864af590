/* A ticket is five numbers and the folder, joined by colons. */
#include "model/ticket.h"

#include "base/digits.h"
#include "base/hash.h"
#include "base/syscall.h"

#include <sys/utsname.h>

enum { CYCLES, ORIGIN, RATE, TENURE, HOST, NUMBERS };

static uint64_t this_host(void)
{
    struct utsname system = {0};
    weir_syscall(SYS_uname, &system);
    return weir_hash_text(0, system.nodename, strlen(system.nodename)) >> 32;
}

void weir_ticket_write(const struct weir_ticket *ticket, char text[WEIR_TICKET_LONGEST])
{
    const uint64_t numbers[NUMBERS] = {ticket->clock.cycles, ticket->clock.origin,
                                       ticket->clock.ticks_per_second, ticket->tenure, this_host()};
    for (int i = 0; i < NUMBERS; i++)
        text = stpcpy(weir_digits_write(numbers[i], text), ":");
    memcpy(text, ticket->folder, strlen(ticket->folder) + 1);
}

bool weir_ticket_read(const char *text, struct weir_ticket *ticket)
{
    uint64_t numbers[NUMBERS];
    if (strlen(text) >= WEIR_TICKET_LONGEST)
        return false;
    for (int i = 0; i < NUMBERS; i++)
        if (*(text = weir_digits_read(text, &numbers[i])) != ':')
            return false;
        else
            text++;
    *ticket = (struct weir_ticket){{numbers[CYCLES] != 0, numbers[ORIGIN], numbers[RATE]},
                                   (enum weir_tenure)numbers[TENURE],
                                   numbers[HOST] == this_host(),
                                   text};
    return *text == '/' && numbers[RATE] >= WEIR_SLOWEST_CLOCK &&
           numbers[TENURE] <= WEIR_OF_LAUNCH && strlen(text) < WEIR_SPOOL_FOLDER_LONGEST;
}
