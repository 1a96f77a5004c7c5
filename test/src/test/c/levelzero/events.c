/* Events and their pools. */
#include "driver.h"

struct _ze_event_pool_handle_t {
    ze_context_handle_t context;
    uint32_t count;
    struct _ze_event_handle_t events[];
};

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *desc, uint32_t count,
        ze_device_handle_t *devices, ze_event_pool_handle_t *out) {
    if (!(desc->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE)) {
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    }
    ze_event_pool_handle_t pool = *out = calloc(1, sizeof *pool + desc->count * sizeof *pool->events);
    pool->context = context;
    pool->count = desc->count;
    count_objects(context, 1);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t pool) {
    for (uint32_t i = 0; i < pool->count; i++) {
        if (pool->events[i].context) {
            misuse("a pool was destroyed before its events");
        }
    }
    count_objects(pool->context, -1);
    free(pool);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_event_pool_handle_t pool, const ze_event_desc_t *desc, ze_event_handle_t *out) {
    if (desc->index >= pool->count || pool->events[desc->index].context) {
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    }
    *out = &pool->events[desc->index];
    **out = (struct _ze_event_handle_t) {.context = pool->context};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t reset(ze_event_handle_t event) {
    lock(event->context);
    if (event->users > 0 && !event->context->lost) {
        misuse("an event was reset or destroyed while a command still needed it");
    }
    event->signalled = false;
    return unlock(event->context, ZE_RESULT_SUCCESS);
}

static ze_result_t destroy(ze_event_handle_t event) {
    reset(event);
    event->context = NULL;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_signal(ze_event_handle_t event) {
    ze_context_handle_t context = event->context;
    lock(context);
    event->signalled = true;
    pthread_cond_broadcast(&context->changed);
    return unlock(context, ZE_RESULT_SUCCESS);
}

ze_result_t await_event(ze_event_handle_t event, uint64_t timeout) {
    ze_context_handle_t context = event->context;
    struct timespec deadline = deadline_in(timeout);
    lock(context);
    context->host_waiters++;
    if (waits_for_host(context)) {
        pthread_cond_broadcast(&context->changed);
    }
    while (!event->signalled && !context->lost
            && pthread_cond_timedwait(&context->changed, &context->lock, &deadline) == 0) {}
    context->host_waiters--;
    return unlock(context, event->signalled ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY);
}

ze_result_t zeGetEventPoolProcAddrTable(ze_api_version_t version, ze_event_pool_dditable_t *table) {
    table->pfnCreate = create_pool;
    table->pfnDestroy = destroy_pool;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetEventProcAddrTable(ze_api_version_t version, ze_event_dditable_t *table) {
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnHostSignal = host_signal;
    table->pfnHostSynchronize = await_event;
    table->pfnHostReset = reset;
    return ZE_RESULT_SUCCESS;
}
