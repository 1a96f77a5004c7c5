/*
 * The thread behind a list. Level Zero orders commands only by barriers and events, so it gathers those between two
 * barriers and runs the newest first.
 */
#include "driver.h"

/* How long commands that no barrier follows wait for others that could overtake them. */
#define GATHERING_NANOS 2000000

/* Called with the lock. */
void count_uses(ze_command_list_handle_t list, const struct command *command, int change) {
    list->in_flight += change;
    list->context->in_flight += change;
    for (uint32_t i = 0; i < command->count; i++) {
        if (command->operands[i].memory) {
            command->operands[i].memory->users += change;
        }
    }
    if (command->origin) {
        command->origin->in_flight += change;
    }
    if (command->signal) {
        command->signal->users += change;
    }
    if (command->wait) {
        command->wait->users += change;
    }
}

enum sought { A_BARRIER, ANY_WORK };

static bool has(const struct command *command, enum sought sought) {
    while (command && (command->kind == BARRIER) != (sought == A_BARRIER)) {
        command = command->next;
    }
    return command != NULL;
}

static struct command *take(ze_command_list_handle_t list) {
    struct timespec deadline = deadline_in(GATHERING_NANOS);
    while (!has(list->first, A_BARRIER)
            && pthread_cond_timedwait(&list->appended, &list->context->lock, &deadline) == 0) {}
    struct command **link = &list->first;
    while ((*link)->kind != BARRIER && (*link)->next && (*link)->next->kind != BARRIER) {
        link = &(*link)->next;
    }
    struct command *command = *link;
    *link = command->next;
    if (!*link) {
        list->end = link;
    }
    return command;
}

/* A fault must not depend on timing, so where launches go wrong, none starts until the host waits. */
bool waits_for_host(ze_context_handle_t context) {
    return context->device->loses_tails || context->device->resets;
}

static bool is_held(ze_context_handle_t context, const struct command *command) {
    bool device_holds = context->device->never_runs_kernels || (waits_for_host(context) && context->host_waiters == 0);
    return (command->wait && !command->wait->signalled) || (command->kind == LAUNCH && device_holds);
}

/* A closed list is one submission, and what follows it is in the immediate list that waits for it. */
static bool has_work_behind(ze_command_list_handle_t list, const struct command *command) {
    return command->origin ? list->context->submissions > command->submission : has(list->first, ANY_WORK);
}

static void fill(const struct command *command) {
    memcpy(command->target, command->pattern, command->pattern_bytes);
    for (size_t done = command->pattern_bytes; done < command->bytes; done *= 2) {
        size_t left = command->bytes - done;
        memcpy(command->target + done, command->target, left < done ? left : done);
    }
}

static uint64_t ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t all = now.tv_sec * (uint64_t) TICKS_PER_SECOND + now.tv_nsec * (uint64_t) TICKS_PER_SECOND / 1000000000;
    return all % (UINT64_C(1) << TIMESTAMP_BITS);
}

static void run(ze_command_list_handle_t list, const struct command *command) {
    bool watched = list->context->device->spoils_strided_reads;
    switch (command->kind) {
    case BARRIER:
        break;
    case COPY:
        memcpy(command->target, command->source, command->bytes);
        break;
    case FILL:
        fill(command);
        break;
    case TIMESTAMP:
        *(uint64_t *) command->target = ticks();
        break;
    case LAUNCH:
        if ((watched ? run_watching_reads : run_kernel)(list->queue, command) != CL_SUCCESS) {
            misuse("the CPU runtime refused a launch");
        }
    }
}

void *work(void *argument) {
    ze_command_list_handle_t list = argument;
    ze_context_handle_t context = list->context;
    lock(context);
    while (list->first || !list->closing) {
        if (!list->first) {
            pthread_cond_wait(&list->appended, &context->lock);
            continue;
        }
        struct command *command = take(list);
        while (is_held(context, command) && !context->lost) {
            pthread_cond_wait(&context->changed, &context->lock);
        }
        if (command->kind == LAUNCH && context->device->loses_tails && has_work_behind(list, command)) {
            command->group_count[0]--;
        } else if (command->kind == LAUNCH && context->device->resets) {
            ban(context);
        }
        if (unlock(context, ZE_RESULT_SUCCESS) == ZE_RESULT_SUCCESS) {
            run(list, command);
        }
        lock(context);
        count_uses(list, command, -1);
        if (command->signal) {
            command->signal->signalled = true;
        }
        pthread_cond_broadcast(&context->changed);
        free(command);
    }
    unlock(context, ZE_RESULT_SUCCESS);
    return NULL;
}
