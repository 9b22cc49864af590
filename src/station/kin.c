/* Reads a process's command line. */
#include "station/kin.h"

#include "collect/sure.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST = 16 << 10 };

char **weir_words_of(pid_t pid)
{
    char path[sizeof "/proc/-2147483648/cmdline"];
    char **words = weir_sure(calloc(1, (LONGEST + 1) * (sizeof *words + 1))), **next = words;
    char *text = (char *)(words + LONGEST + 1);
    sprintf(path, "/proc/%d/cmdline", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return words;
    ssize_t length = read(fd, text, LONGEST);
    close(fd);
    for (char *word = text; word < text + length; word += strlen(word) + 1)
        *next++ = word;
    return words;
}
