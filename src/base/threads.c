#include "base/threads.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_HELPERS = 7 };

struct timespec deadline_in(unsigned ms)
{
    enum { SECOND_NS = 1000000000, MILLISECOND_NS = 1000000 };
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t ns = now.tv_nsec + (int64_t)ms * MILLISECOND_NS;
    return (struct timespec){now.tv_sec + (time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
}

bool start_helper(pthread_t *thread, void *(*work)(void *shared), void *shared)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, work, shared) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

typedef struct {
    void (*work)(void *shared, size_t part);
    void *shared;
    size_t parts;
    atomic_size_t next;
} Sharing;

static void *take_parts(void *data)
{
    Sharing *sharing = data;
    for (size_t part = 0; (part = sharing->next++) < sharing->parts;)
        sharing->work(sharing->shared, part);
    return NULL;
}

void share_work(size_t parts, size_t jobs, void (*work)(void *shared, size_t part), void *shared)
{
    Sharing sharing = {work, shared, parts, 0};
    pthread_t helpers[MOST_HELPERS];
    size_t count = 0;
    while (count + 1 < MIN(parts, jobs) && count < MOST_HELPERS &&
           start_helper(&helpers[count], take_parts, &sharing))
        count++;
    take_parts(&sharing);
    while (count) pthread_join(helpers[--count], NULL);
}
