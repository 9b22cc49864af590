/* Knows the launchers by name. */
#include "collect/program.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *weir_program_of(const char *command, int *length)
{
    const char *end = command + strcspn(command, " ");
    const char *slash = memrchr(command, '/', (size_t)(end - command));
    const char *start = slash ? slash + 1 : command;
    *length = (int)(end - start);
    return start;
}

/* Debian adds a suffix such as ".mpich". */
bool weir_is_launcher(const char *command)
{
    static const char *const stems[] = {"mpiexec", "mpirun", "oshrun",         "shmemrun",
                                        "orterun", "orted",  "prterun",        "prted",
                                        "prte",    "srun",   "hydra_pmi_proxy"};
    int length;
    const char *program = weir_program_of(command, &length);
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++) {
        size_t stem = strlen(stems[i]);
        if (strncmp(program, stems[i], stem) == 0 && ((int)stem == length || program[stem] == '.'))
            return true;
    }
    return false;
}

static bool is_executable(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_mode & S_IXUSR;
}

static bool is_program(const char *word)
{
    bool found = is_executable(word);
    for (const char *folder = getenv("PATH"); !found && folder && *folder;) {
        char path[PATH_MAX];
        size_t length = strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, word);
        found = is_executable(path);
        folder += length + (folder[length] == ':');
    }
    return found;
}

const char *weir_program_behind(char **words)
{
    for (char **word = words + 1; *word && weir_is_launcher(words[0]); word++)
        if (is_program(*word))
            return basename(*word);
    return basename(words[0]);
}
