/* Streams, each with a thread. */
#include "driver.h"
#include <fenv.h>
#include <signal.h>

/* An idle stream is this slow to start on work that nobody waits for, so that a missing wait shows. */
#define DELAY_NANOS 2000000

static pthread_cond_t progressed = PTHREAD_COND_INITIALIZER;

struct command *new_command(int kind, size_t bytes) {
    struct command *command = calloc(1, sizeof *command + bytes);
    command->kind = kind;
    command->bytes = bytes;
    return command;
}

bool has_passed(struct point point) {
    return !point.stream || point.stream->completed >= point.count;
}

void await(struct point point) {
    if (!has_passed(point) && point.count > point.stream->awaited) {
        point.stream->awaited = point.count;
        pthread_cond_signal(&point.stream->wake);
    }
    while (!has_passed(point)) {
        pthread_cond_wait(&progressed, &lock);
    }
}

/* Waits for the work that the context has now, and not for what other threads add meanwhile. */
CUresult drain(CUcontext context) {
    size_t count = 0;
    for (CUstream stream = context->streams; stream; stream = stream->next) {
        count++;
    }
    struct point ends[count + 1], *end = ends;
    for (CUstream stream = context->streams; stream; stream = stream->next) {
        *end++ = (struct point) {stream, stream->submitted};
    }
    while (end > ends) {
        await(*--end);
    }
    return context->error;
}

static void execute(CUstream stream, struct command *command) {
    if (command->kind == WAIT) {
        await(command->point);
    } else if (command->kind == RECORD) {
        if (command->event->point.stream == stream && command->event->point.count == stream->completed + 1) {
            clock_gettime(CLOCK_MONOTONIC, &command->event->time);
        }
    } else if (!stream->context->error) {
        pthread_mutex_unlock(&lock);
        command->launch.parameters = command->data;
        CUresult result = command->kind == LAUNCH ? run_kernel(&command->launch) : run_transfer(command);
        pthread_mutex_lock(&lock);
        stream->context->error = stream->context->error ?: result;
    }
}

static void dawdle(CUstream stream) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + DELAY_NANOS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + DELAY_NANOS) % 1000000000;
    while (stream->awaited <= stream->completed && pthread_cond_timedwait(&stream->wake, &lock, &until) == 0) {}
}

static void *work(void *argument) {
    CUstream stream = argument;
    fesetenv(FE_DFL_ENV);
    LOCK;
    while (stream->first || !stream->closing) {
        if (!stream->first) {
            pthread_cond_wait(&stream->wake, &lock);
            continue;
        }
        dawdle(stream);
        for (struct command *command; (command = stream->first); free(command)) {
            execute(stream, command);
            if (!(stream->first = command->next)) {
                stream->end = &stream->first;
            }
            stream->completed++;
            pthread_cond_broadcast(&progressed);
        }
    }
    CUstream *link = &stream->context->streams;
    while (*link != stream) {
        link = &(*link)->next;
    }
    *link = stream->next;
    return NULL;
}

static struct point append(CUstream stream, struct command *command) {
    if (!stream->first) {
        pthread_cond_signal(&stream->wake);
    }
    command->next = NULL;
    *stream->end = command;
    stream->end = &command->next;
    return (struct point) {stream, ++stream->submitted};
}

void submit_wait(CUstream stream, struct point point) {
    if (!has_passed(point)) {
        struct command *wait = new_command(WAIT, 0);
        wait->point = point;
        append(stream, wait);
    }
}

/* Takes over the command, and returns the point at which it is done. */
struct point submit(CUstream stream, struct command *command) {
    CUstream null_stream = stream->context->null_stream;
    for (CUstream other = stream->context->streams; other; other = other->next) {
        if (stream == null_stream ? other->blocking : stream->blocking && other == null_stream) {
            submit_wait(stream, (struct point) {other, other->submitted});
        }
    }
    return append(stream, command);
}

static void release(void *object) {
    CUstream stream = object;
    stream->closing = true;
    if (stream == stream->context->null_stream) {
        stream->context->null_stream = NULL;
    }
    pthread_cond_signal(&stream->wake);
}

static CUresult open_stream(CUcontext context, bool blocking, CUstream *out) {
    CUstream stream = create(sizeof *stream, STREAM, context, release);
    stream->context = context;
    stream->blocking = blocking;
    stream->end = &stream->first;
    pthread_cond_init(&stream->wake, NULL);
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failed = pthread_create(&thread, NULL, work, stream);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed) {
        destroy(stream);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    pthread_detach(thread);
    stream->next = context->streams;
    *out = context->streams = stream;
    return CUDA_SUCCESS;
}

CUresult resolve_stream(CUcontext context, CUstream *stream) {
    REQUIRE(*stream != CU_STREAM_PER_THREAD, NOT_SUPPORTED);
    if (!*stream || *stream == CU_STREAM_LEGACY) {
        TRY(context->null_stream ? CUDA_SUCCESS : open_stream(context, false, &context->null_stream));
        *stream = context->null_stream;
    }
    return check(*stream, STREAM, context);
}

CUresult cuStreamCreate(CUstream *out, unsigned flags) {
    LOCK_CONTEXT;
    REQUIRE(out && flags <= CU_STREAM_NON_BLOCKING, INVALID_VALUE);
    return open_stream(context, flags != CU_STREAM_NON_BLOCKING, out);
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    LOCK_CONTEXT;
    REQUIRE(stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD, INVALID_HANDLE);
    TRY(check(stream, STREAM, context));
    return destroy(stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
    LOCK_CONTEXT;
    TRY(resolve_stream(context, &stream));
    await(stream == context->null_stream ? submit(stream, new_command(WAIT, 0)) : (struct point) {stream, stream->submitted});
    return context->error;
}
