/* Runs a chore in several threads. */
#include "archive/crew.h"

static void *work(void *argument)
{
    struct weir_crew *crew = argument;
    struct weir_error error;
    pthread_mutex_lock(&crew->lock);
    while (!crew->has_ended) {
        enum weir_step step = crew->chore(crew->context, &error);
        if (step == WEIR_STEP_FAILED && !crew->has_failed) {
            crew->has_failed = true;
            crew->failure = error;
        }
        crew->has_ended |= step != WEIR_STEP_ROW;
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

bool weir_crew_run(struct weir_crew *crew, weir_chore *chore, void *context,
                   struct weir_error *error)
{
    crew->chore = chore;
    crew->context = context;
    crew->has_ended = false;
    pthread_t threads[WEIR_MOST_THREADS];
    size_t count = 0;
    /* However few can be started, they do it all. */
    while (count + 1 < crew->size && pthread_create(&threads[count], NULL, work, crew) == 0)
        count++;
    work(crew);
    while (count)
        pthread_join(threads[--count], NULL);
    if (crew->has_failed)
        *error = crew->failure;
    return !crew->has_failed;
}
