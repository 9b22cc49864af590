/* MPICH's launcher gives its ranks no variable that tells one launch from the next. But on every
 * host they descend from a proxy, whose command line has the launcher's address. */
#include "station/launch_name.h"

#include "base/hash.h"
#include "launch/child.h"
#include "station/kin.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_ANCESTORS = 32 };

static uint64_t add_address(uint64_t name, char *const *words)
{
    for (; *words && words[1]; words++)
        if (strcmp(*words, "--control-port") == 0 || strcmp(*words, "--pgid") == 0)
            name = weir_hash_text(name, words[1], strlen(words[1]));
    return name;
}

uint64_t weir_launch_name(const struct weir_standing *standing)
{
    uint64_t name = standing->mark;
    pid_t pid = standing->is_of_hydra ? getppid() : 0;
    for (int i = 0; pid > 1 && name == standing->mark && i < MOST_ANCESTORS; i++) {
        char **words = weir_words_of(pid);
        name = add_address(name, words);
        free(words);
        pid = weir_parent_of(pid);
    }
    return name;
}
