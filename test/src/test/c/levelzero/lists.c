/* Command lists: checking and recording commands. worker.c runs them, and queues.c executes closed lists. */
#include "driver.h"

enum { MAX_PATTERNS = 1024 };

static ze_command_list_handle_t new_list(ze_context_handle_t context) {
    ze_command_list_handle_t list = calloc(1, sizeof *list);
    list->context = context;
    list->end = &list->first;
    count_objects(context, 1);
    return list;
}

ze_result_t create_immediate(ze_context_handle_t context, ze_device_handle_t device, const ze_command_queue_desc_t *desc,
        ze_command_list_handle_t *out) {
    if (desc->ordinal != COMPUTE_ORDINAL || desc->index != 0 || desc->mode != ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS) {
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    }
    ze_command_list_handle_t list = *out = new_list(context);
    list->queue = clCreateCommandQueueWithProperties(cpu_context, cpu_device, NULL, NULL);
    pthread_cond_init(&list->appended, NULL);
    pthread_create(&list->worker, NULL, work, list);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_regular(ze_context_handle_t context, ze_device_handle_t device,
        const ze_command_list_desc_t *desc, ze_command_list_handle_t *out) {
    if (desc->commandQueueGroupOrdinal != COMPUTE_ORDINAL) {
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    }
    *out = new_list(context);
    (*out)->state = RECORDING;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t close_list(ze_command_list_handle_t list) {
    if (list->state != RECORDING) {
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    }
    list->state = CLOSED;
    return ZE_RESULT_SUCCESS;
}

/* A regular list owns memory, so destroying it is a free. */
static ze_result_t destroy_regular(ze_command_list_handle_t list) {
    ze_context_handle_t context = list->context;
    lock(context);
    if (list->in_flight > 0 && !context->lost) {
        misuse("a closed list was destroyed in flight");
    } else if (context->device->bans_any_free && context->in_flight > 0) {
        ban(context);
    }
    context->objects--;
    while (list->in_flight > 0) {
        pthread_cond_wait(&context->changed, &context->lock);
    }
    unlock(context, ZE_RESULT_SUCCESS);
    while (list->first) {
        struct command *command = list->first;
        list->first = command->next;
        free(command);
    }
    free(list);
    return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_list(ze_command_list_handle_t list) {
    if (list->state != IMMEDIATE) {
        return destroy_regular(list);
    }
    ze_context_handle_t context = list->context;
    lock(context);
    if (list->in_flight > 0 && context->device->is_lts) {
        ban(context);
    }
    list->closing = true;
    context->objects--;
    pthread_cond_signal(&list->appended);
    unlock(context, ZE_RESULT_SUCCESS);
    pthread_join(list->worker, NULL);
    clReleaseCommandQueue(list->queue);
    free(list);
    return ZE_RESULT_SUCCESS;
}

struct command *new_command(struct command model) {
    struct command *command = calloc(1, sizeof model + model.count * sizeof *model.operands);
    *command = model;
    return command;
}

/* Finds the memory that a command touches, which must be the context's own, and resident. */
bool find_operands(ze_context_handle_t context, struct command *command) {
    for (uint32_t i = 0; i < command->count; i++) {
        struct operand *operand = &command->operands[i];
        if (command->kind != LAUNCH) {
            operand->memory = find_allocation(context, i == 0 ? command->target : command->source, command->bytes);
        } else if (operand->argument.space == SpvStorageClassCrossWorkgroup) {
            operand->memory = find_allocation(context, operand->argument.pointer, 1);
        } else if (operand->argument.bytes > 0) {
            continue;
        }
        if (!operand->memory || !operand->memory->resident) {
            return false;
        }
    }
    return true;
}

static void link_last(ze_command_list_handle_t list, struct command *command) {
    command->next = NULL;
    *list->end = command;
    list->end = &command->next;
}

/* Hands a command to a worker. Called with the lock. */
void submit(ze_command_list_handle_t list, struct command *command) {
    if (command->signal && (command->signal->signalled || command->signal->users > 0)) {
        misuse("an event was used again without a reset");
    }
    command->submission = list->context->submissions;
    count_uses(list, command, 1);
    link_last(list, command);
    pthread_cond_signal(&list->appended);
}

static ze_result_t append(ze_command_list_handle_t list, struct command *command, ze_event_handle_t signal,
        uint32_t waits, ze_event_handle_t *events) {
    ze_context_handle_t context = list->context;
    lock(context);
    if (context->lost || list->state == CLOSED || waits > 1 || !find_operands(context, command)) {
        free(command);
        return unlock(context, ZE_RESULT_ERROR_INVALID_ARGUMENT);
    }
    command->signal = signal;
    command->wait = waits ? *events : NULL;
    if (list->state == RECORDING) {
        link_last(list, command);
    } else {
        context->submissions += command->kind != BARRIER;
        submit(list, command);
    }
    return unlock(context, ZE_RESULT_SUCCESS);
}

static ze_result_t barrier(
        ze_command_list_handle_t list, ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *events) {
    return append(list, new_command((struct command) {.kind = BARRIER}), signal, waits, events);
}

static ze_result_t copy(ze_command_list_handle_t list, void *target, const void *source, size_t bytes,
        ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *events) {
    struct command model = {.kind = COPY, .target = target, .source = source, .bytes = bytes, .count = 2};
    return append(list, new_command(model), signal, waits, events);
}

static ze_result_t fill(ze_command_list_handle_t list, void *target, const void *pattern, size_t pattern_bytes,
        size_t bytes, ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *events) {
    struct command model = {.kind = FILL, .target = target, .bytes = bytes, .pattern_bytes = pattern_bytes, .count = 1};
    if (pattern_bytes > sizeof model.pattern || bytes % pattern_bytes != 0) {
        return ZE_RESULT_ERROR_INVALID_SIZE;
    }
    /* Intel's driver writes a wider pattern in words, and keeps memory for it as long as the list lasts. */
    if (pattern_bytes > 1 && ((uintptr_t) target | bytes) % sizeof(uint32_t) != 0) {
        return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    } else if (pattern_bytes > 1 && ++list->patterns_kept > MAX_PATTERNS) {
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    memcpy(model.pattern, pattern, pattern_bytes);
    return append(list, new_command(model), signal, waits, events);
}

static ze_result_t timestamp(ze_command_list_handle_t list, uint64_t *target, ze_event_handle_t signal, uint32_t waits,
        ze_event_handle_t *events) {
    struct command model = {.kind = TIMESTAMP, .target = (char *) target, .bytes = sizeof *target, .count = 1};
    return append(list, new_command(model), signal, waits, events);
}

static ze_result_t launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel, const ze_group_count_t *groups,
        ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *events) {
    struct command *command = new_command((struct command) {
            .kind = LAUNCH,
            .kernel = kernel,
            .group_count = {groups->groupCountX, groups->groupCountY, groups->groupCountZ},
            .count = kernel->count});
    memcpy(command->group_size, kernel->group_size, sizeof command->group_size);
    for (uint32_t i = 0; i < kernel->count; i++) {
        command->operands[i].argument = kernel->arguments[i];
    }
    return append(list, command, signal, waits, events);
}

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t version, ze_command_list_dditable_t *table) {
    table->pfnCreateImmediate = create_immediate;
    table->pfnCreate = create_regular;
    table->pfnClose = close_list;
    table->pfnDestroy = destroy_list;
    table->pfnAppendBarrier = barrier;
    table->pfnAppendMemoryCopy = copy;
    table->pfnAppendMemoryFill = fill;
    table->pfnAppendWriteGlobalTimestamp = timestamp;
    table->pfnAppendLaunchKernel = launch;
    return ZE_RESULT_SUCCESS;
}
