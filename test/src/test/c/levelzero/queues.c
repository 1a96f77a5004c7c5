/* Command queues and their fences. A queue is an immediate list that gets copies of closed lists' commands. */
#include "driver.h"

struct _ze_fence_handle_t {
    struct _ze_event_handle_t event;
    ze_command_queue_handle_t queue;
};

static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device, const ze_command_queue_desc_t *desc,
        ze_command_queue_handle_t *out) {
    return create_immediate(context, device, desc, (ze_command_list_handle_t *) out);
}

static ze_result_t destroy(ze_command_queue_handle_t queue) {
    return destroy_list((ze_command_list_handle_t) queue);
}

static ze_result_t execute(
        ze_command_queue_handle_t queue, uint32_t count, ze_command_list_handle_t *lists, ze_fence_handle_t fence) {
    ze_command_list_handle_t backlog = (ze_command_list_handle_t) queue;
    ze_command_list_handle_t list = *lists;
    ze_context_handle_t context = backlog->context;
    lock(context);
    if (context->lost || count != 1 || list->state != CLOSED || (fence && fence->queue != queue)) {
        return unlock(context, ZE_RESULT_ERROR_INVALID_ARGUMENT);
    } else if (list->in_flight > 0) {
        misuse("a closed list was executed while it was in flight");
    }
    context->submissions++;
    for (const struct command *recorded = list->first; recorded; recorded = recorded->next) {
        struct command *command = new_command(*recorded);
        memcpy(command->operands, recorded->operands, recorded->count * sizeof *recorded->operands);
        if (!find_operands(context, command)) {
            misuse("a closed list was executed after its memory was freed");
        }
        command->origin = list;
        submit(backlog, command);
    }
    struct command end = {.kind = BARRIER, .signal = fence ? &fence->event : NULL, .origin = list};
    submit(backlog, new_command(end));
    return unlock(context, ZE_RESULT_SUCCESS);
}

static ze_result_t synchronize(ze_command_queue_handle_t queue, uint64_t timeout) {
    ze_command_list_handle_t backlog = (ze_command_list_handle_t) queue;
    ze_context_handle_t context = backlog->context;
    struct timespec deadline = deadline_in(timeout);
    lock(context);
    while (backlog->in_flight > 0 && !context->lost
            && pthread_cond_timedwait(&context->changed, &context->lock, &deadline) == 0) {}
    return unlock(context, backlog->in_flight == 0 ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY);
}

static ze_result_t create_fence(ze_command_queue_handle_t queue, const ze_fence_desc_t *desc, ze_fence_handle_t *out) {
    ze_fence_handle_t fence = *out = calloc(1, sizeof *fence);
    fence->event.context = ((ze_command_list_handle_t) queue)->context;
    fence->queue = queue;
    count_objects(fence->event.context, 1);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_fence(ze_fence_handle_t fence) {
    ze_context_handle_t context = fence->event.context;
    lock(context);
    if (fence->event.users > 0 && !context->lost) {
        misuse("a fence was destroyed before it was signalled");
    }
    while (fence->event.users > 0) {
        pthread_cond_wait(&context->changed, &context->lock);
    }
    context->objects--;
    free(fence);
    return unlock(context, ZE_RESULT_SUCCESS);
}

static ze_result_t await_fence(ze_fence_handle_t fence, uint64_t timeout) {
    return await_event(&fence->event, timeout);
}

ze_result_t zeGetCommandQueueProcAddrTable(ze_api_version_t version, ze_command_queue_dditable_t *table) {
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnExecuteCommandLists = execute;
    table->pfnSynchronize = synchronize;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetFenceProcAddrTable(ze_api_version_t version, ze_fence_dditable_t *table) {
    table->pfnCreate = create_fence;
    table->pfnDestroy = destroy_fence;
    table->pfnHostSynchronize = await_fence;
    return ZE_RESULT_SUCCESS;
}
