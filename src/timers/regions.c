/* Begins, ends and reads regions. */
#include "timers/dials.h"
#include "timers/tree.h"
#include "weir/weir.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct timers {
    struct weir_node *innermost;
    /* Regions that are open inside that one but were refused, and why the first was. */
    uint64_t untimed;
    enum weir_region_status refusal;
    struct weir_dials dials;
    struct weir_tree tree;
};

static __thread struct timers *own;
static pthread_key_t key;
static bool has_key;

static struct weir_reading since(const struct weir_reading *start, const struct weir_reading *now)
{
    struct weir_reading interval;
    for (int dial = 0; dial < WEIR_DIALS; dial++)
        interval.nanoseconds[dial] = now->nanoseconds[dial] - start->nanoseconds[dial];
    return interval;
}

static void add(struct weir_reading *total, const struct weir_reading *interval)
{
    for (int dial = 0; dial < WEIR_DIALS; dial++)
        total->nanoseconds[dial] += interval->nanoseconds[dial];
}

/* Ends every region inside `outer`, which may be NULL. */
static void end_inside(struct timers *timers, const struct weir_node *outer)
{
    const struct weir_reading *now = weir_dials_read(&timers->dials);
    for (struct weir_node *node; (node = timers->innermost) != outer;) {
        node->last = since(&node->start, now);
        add(&node->total, &node->last);
        node->is_running = false;
        if (&weir_recorder_1)
            weir_recorder_1.end(&node->place, &node->last);
        timers->innermost = node->parent;
    }
}

__attribute__((destructor)) static void end_all(void)
{
    if (own)
        end_inside(own, NULL);
}

static void at_thread_exit(void *timers)
{
    end_all();
    weir_tree_free(&own->tree);
    free(timers);
    own = NULL;
}

static void before_fork(void)
{
    if (own)
        weir_dials_read(&own->dials);
}

static void in_child(void)
{
    if (own)
        weir_dials_inherit(&own->dials);
}

static void start_library(void)
{
    has_key = pthread_key_create(&key, at_thread_exit) == 0;
    pthread_atfork(before_fork, NULL, in_child);
}

static struct timers *start_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    pthread_once(&once, start_library);
    if ((own = calloc(1, sizeof *own)) && has_key)
        pthread_setspecific(key, own);
    errno = saved;
    return own;
}

static enum weir_region_status misuse(enum weir_region_status status)
{
    if (&weir_recorder_1)
        weir_recorder_1.note_misuse();
    return status;
}

/* 0 for a name that will not do. */
static size_t length_of(const char *name)
{
    size_t length = 0;
    for (; name && name[length]; length++)
        if (name[length] == '/' || length == WEIR_REGION_LONGEST_NAME)
            return 0;
    return length;
}

static enum weir_region_status refuse(struct timers *timers, enum weir_region_status why)
{
    if (!timers->untimed++)
        timers->refusal = why;
    return misuse(timers->refusal);
}

enum weir_region_status weir_region_begin(const char *name)
{
    size_t length = length_of(name);
    if (!length)
        return misuse(WEIR_REGION_BAD_NAME);
    struct timers *timers = own ? own : start_thread();
    if (!timers)
        return misuse(WEIR_REGION_TOO_MANY);
    struct weir_node *parent = timers->innermost;
    if (timers->untimed || (parent && parent->depth == WEIR_REGION_DEEPEST))
        return refuse(timers, WEIR_REGION_TOO_DEEP);
    struct weir_node *node = weir_tree_find(&timers->tree, parent, name, length);
    if (!node && !(node = weir_tree_add(&timers->tree, parent, name, length)))
        return refuse(timers, WEIR_REGION_TOO_MANY);
    timers->innermost = node;
    node->is_running = true;
    node->calls++;
    if (&weir_recorder_1)
        weir_recorder_1.begin(&node->place, node->path);
    node->start = *weir_dials_read(&timers->dials);
    return WEIR_REGION_OK;
}

enum weir_region_status weir_region_end(const char *name)
{
    size_t length = length_of(name);
    if (!length)
        return misuse(WEIR_REGION_BAD_NAME);
    struct timers *timers = own;
    if (timers && timers->untimed) {
        timers->untimed--;
        return timers->refusal;
    }
    struct weir_node *innermost = timers ? timers->innermost : NULL, *node = innermost;
    while (node && !weir_node_is_named(node, name, length))
        node = node->parent;
    if (!node)
        return misuse(WEIR_REGION_NOT_OPEN);
    end_inside(timers, node->parent);
    return node == innermost ? WEIR_REGION_OK : misuse(WEIR_REGION_LEFT_OPEN);
}

static const struct weir_node *find_path(const struct weir_tree *tree, const char *path)
{
    for (const struct weir_node *node = NULL;; path++) {
        size_t length = strcspn(path, "/");
        node = weir_tree_find(tree, node, path, length);
        if (!node || !*(path += length))
            return node;
    }
}

static struct weir_times in_seconds(const struct weir_reading *reading, bool knows_work)
{
    double seconds[WEIR_DIALS];
    for (int dial = 0; dial < WEIR_DIALS; dial++)
        seconds[dial] = dial < WEIR_DIAL_IO || knows_work ? (double)reading->nanoseconds[dial] / 1e9
                                                          : WEIR_UNKNOWN;
    return (struct weir_times){seconds[WEIR_DIAL_ELAPSED], seconds[WEIR_DIAL_USER],
                               seconds[WEIR_DIAL_SYSTEM], seconds[WEIR_DIAL_IO],
                               seconds[WEIR_DIAL_MPI]};
}

enum weir_region_status weir_region_read(const char *path, struct weir_region *region)
{
    struct weir_region unwanted;
    region = memset(region ? region : &unwanted, 0, sizeof *region);
    if (!path || !*path)
        return WEIR_REGION_BAD_NAME;
    const struct weir_node *node = own ? find_path(&own->tree, path) : NULL;
    if (!node)
        return WEIR_REGION_NOT_FOUND;
    struct weir_reading last = node->last, total = node->total;
    if (node->is_running) {
        last = since(&node->start, weir_dials_read(&own->dials));
        add(&total, &last);
    }
    *region = (struct weir_region){node->calls, in_seconds(&last, own->dials.knows_work),
                                   in_seconds(&total, own->dials.knows_work), node->is_running};
    return WEIR_REGION_OK;
}
