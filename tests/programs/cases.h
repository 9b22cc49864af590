/* Runs the function that a test program's argument names. */
#pragma once

#include <string.h>

struct named_case {
    const char *name;
    void (*run)(void);
};

#define CASE(function) ((struct named_case){#function, function})
#define RUN_CASE(name, ...) run_case(name, (struct named_case[]){__VA_ARGS__, {0}})

/* Returns the program's exit status. */
static inline int run_case(const char *name, const struct named_case *cases)
{
    for (; name && cases->name; cases++)
        if (strcmp(name, cases->name) == 0) {
            cases->run();
            return 0;
        }
    return 2;
}
