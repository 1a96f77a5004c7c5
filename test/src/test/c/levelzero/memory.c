/* Memory. All three kinds are the host's, and start as rubbish. */
#include "driver.h"

#define RUBBISH_BYTES (1 << 20)

/* Called with the lock. */
struct allocation *find_allocation(ze_context_handle_t context, const void *start, size_t bytes) {
    const char *first = start;
    struct allocation *memory = context->allocations;
    while (memory && (first < memory->start || first + bytes > memory->start + memory->bytes)) {
        memory = memory->next;
    }
    return memory;
}

static ze_result_t allocate(ze_context_handle_t context, ze_memory_type_t type, ze_device_handle_t device,
        const void *chained, size_t bytes, void **out) {
    const ze_relaxed_allocation_limits_exp_desc_t *limits = chained;
    bool relaxed = limits && limits->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC
            && limits->flags == ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
    if (bytes > MAX_ALLOCATION && !relaxed) {
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    }
    if (posix_memalign(out, 128, bytes) != 0) {
        return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    memset(*out, 0xA5, bytes < RUBBISH_BYTES ? bytes : RUBBISH_BYTES);
    struct allocation *memory = malloc(sizeof *memory);
    lock(context);
    *memory = (struct allocation) {
            .next = context->allocations, .start = *out, .bytes = bytes, .type = type, .device = device};
    context->allocations = memory;
    return unlock(context, ZE_RESULT_SUCCESS);
}

static ze_result_t allocate_device(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc, size_t bytes,
        size_t alignment, ze_device_handle_t device, void **out) {
    return allocate(context, ZE_MEMORY_TYPE_DEVICE, device, desc->pNext, bytes, out);
}

static ze_result_t allocate_host(
        ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc, size_t bytes, size_t alignment, void **out) {
    return allocate(context, ZE_MEMORY_TYPE_HOST, NULL, desc->pNext, bytes, out);
}

static ze_result_t allocate_shared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
        const ze_host_mem_alloc_desc_t *host, size_t bytes, size_t alignment, ze_device_handle_t device, void **out) {
    return allocate(context, ZE_MEMORY_TYPE_SHARED, device, desc->pNext, bytes, out);
}

static ze_result_t release(ze_context_handle_t context, void *start, bool blocking) {
    lock(context);
    struct allocation *memory = find_allocation(context, start, 1);
    if (!memory || memory->start != start) {
        misuse("what was freed is not an allocation of the context");
    }
    while (blocking && !context->device->is_lts && memory->users > 0 && !context->lost) {
        pthread_cond_wait(&context->changed, &context->lock);
    }
    if (memory->users > 0 || (context->device->bans_any_free && context->in_flight > 0)) {
        ban(context); /* The memory is kept, since a kernel may be running on it. */
    } else {
        struct allocation **link = &context->allocations;
        while (*link != memory) {
            link = &(*link)->next;
        }
        *link = memory->next;
        free(memory->start);
        free(memory);
    }
    return unlock(context, ZE_RESULT_SUCCESS);
}

static ze_result_t free_now(ze_context_handle_t context, void *start) {
    return release(context, start, false);
}

static ze_result_t free_by_policy(ze_context_handle_t context, const ze_memory_free_ext_desc_t *desc, void *start) {
    return release(context, start, desc->freePolicy == ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE);
}

static ze_result_t get_properties(ze_context_handle_t context, const void *address,
        ze_memory_allocation_properties_t *properties, ze_device_handle_t *device) {
    lock(context);
    struct allocation *memory = find_allocation(context, address, 1);
    properties->type = memory ? memory->type : ZE_MEMORY_TYPE_UNKNOWN;
    if (memory && device) {
        *device = memory->device;
    }
    return unlock(context, ZE_RESULT_SUCCESS);
}

static ze_result_t get_range(ze_context_handle_t context, const void *address, void **start, size_t *bytes) {
    lock(context);
    struct allocation *memory = find_allocation(context, address, 1);
    if (memory && start) {
        *start = memory->start;
    }
    if (memory && bytes) {
        *bytes = memory->bytes;
    }
    return unlock(context, memory ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNKNOWN);
}

ze_result_t zeGetMemProcAddrTable(ze_api_version_t version, ze_mem_dditable_t *table) {
    table->pfnAllocDevice = allocate_device;
    table->pfnAllocHost = allocate_host;
    table->pfnAllocShared = allocate_shared;
    table->pfnFree = free_now;
    table->pfnFreeExt = free_by_policy;
    table->pfnGetAllocProperties = get_properties;
    table->pfnGetAddressRange = get_range;
    return ZE_RESULT_SUCCESS;
}
