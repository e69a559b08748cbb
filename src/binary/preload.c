#include "binary/preload.h"

#include "base/threads.h"

#include <semaphore.h>

/* The helper shares nothing with its starter but this record, so it may outlive all else. */
struct Preload {
    Finder finder;
    WantedCode wanted;
    sem_t finished;
    atomic_int owners;
    bool handed_over;
};

static void let_go(Preload *preload)
{
    if (--preload->owners) return;

    finder_free(&preload->finder);
    sem_destroy(&preload->finished);
    free(preload);
}

static void read_binary(Preload *preload)
{
    const WantedCode *wanted = &preload->wanted;
    Places places = {0};
    finder_places(&preload->finder, wanted->dso, wanted->build_id, wanted->release, &places);
    Binary *binary = NULL;
    const char *failure = NULL;
    for (size_t i = 0; i < places.len && !binary; i++)
        binary = finder_open(&preload->finder, places.at[i], wanted->build_id, &failure);
    if (binary) {
        binary_symbols(binary);
        binary_debug_info(binary);
    }
    vec_free(places);
    sem_post(&preload->finished);
}

static void *help(void *preload)
{
    read_binary(preload);
    let_go(preload);
    return NULL;
}

static const char *copy_of(Preload *preload, const char *text)
{
    return text ? arena_copy(&preload->finder.arena, span_of(text)) : NULL;
}

static Preload *start(const Finder *finder, WantedCode wanted)
{
    Preload *preload = mem_zeroed(1, sizeof *preload);
    preload->finder.options = (FinderOptions){.symfs = copy_of(preload, finder->options.symfs),
                                              .vmlinux = copy_of(preload, finder->options.vmlinux),
                                              .debuginfod = finder->options.debuginfod};
    vec_each (directory, finder->capture_dirs)
        vec_push(preload->finder.capture_dirs, copy_of(preload, *directory));
    preload->wanted = (WantedCode){copy_of(preload, wanted.dso), copy_of(preload, wanted.build_id),
                                   copy_of(preload, wanted.release)};
    preload->owners = 2;
    sem_init(&preload->finished, 0, 0);
    pthread_t helper;
    if (start_helper(&helper, help, preload)) {
        pthread_detach(helper);
    } else {
        preload->owners = 1;
        read_binary(preload);
    }
    return preload;
}

static bool await(Preload *preload, Progress *progress)
{
    enum { SLICE_MS = 20 };
    progress_step(progress, "Reading the binary", 0);
    while (progress_continue(progress)) {
        struct timespec until = deadline_in(SLICE_MS);
        if (sem_timedwait(&preload->finished, &until) == 0) return true;
    }
    return false;
}

bool preload_binary(Preloads *preloads, Finder *finder, WantedCode wanted, Progress *progress)
{
    Preload *preload = NULL;
    vec_each (earlier, *preloads)
        if (!compare_text((*earlier)->wanted.dso, wanted.dso) &&
            !compare_text((*earlier)->wanted.build_id, wanted.build_id))
            preload = *earlier;
    if (!preload) {
        preload = start(finder, wanted);
        vec_push(*preloads, preload);
    }
    if (preload->handed_over) return true;
    if (!await(preload, progress)) return false;
    finder_take_over(finder, &preload->finder);
    return preload->handed_over = true;
}

void preloads_free(Preloads *preloads)
{
    vec_each (preload, *preloads) let_go(*preload);
    vec_free(*preloads);
}
