/* What a device says of itself. */
#include "driver.h"
#include <unistd.h>

/* Later than the 1.4 headers. */
#define DEVICE_IP_VERSION_EXT 0x1000F
struct ip_version {
    ze_base_properties_t base;
    uint32_t version;
};

static ze_result_t get(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices) {
    *count = 1;
    if (devices) {
        *devices = (ze_device_handle_t) driver;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_device_handle_t device, ze_device_properties_t *out) {
    out->type = ZE_DEVICE_TYPE_GPU;
    out->vendorId = 0x8086;
    out->deviceId = device->device_id;
    out->flags = device->integrated ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : 0;
    out->maxMemAllocSize = MAX_ALLOCATION;
    out->numSlices = 1;
    out->numSubslicesPerSlice = sysconf(_SC_NPROCESSORS_ONLN);
    out->numEUsPerSubslice = 1;
    bool as_frequency = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    out->timerResolution = as_frequency ? TICKS_PER_SECOND : 1000000000 / TICKS_PER_SECOND;
    out->timestampValidBits = TIMESTAMP_BITS;
    strcpy(out->name, device->name);
    struct ip_version *ip = out->pNext;
    if (ip && (int) ip->base.stype == DEVICE_IP_VERSION_EXT) {
        ip->version = device->ip_version;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_compute(ze_device_handle_t device, ze_device_compute_properties_t *out) {
    static const uint32_t sizes[] = {8, 16, 32};
    out->maxTotalGroupSize = out->maxGroupSizeX = out->maxGroupSizeY = out->maxGroupSizeZ = MAX_GROUP_SIZE;
    out->maxGroupCountX = out->maxGroupCountY = out->maxGroupCountZ = UINT32_MAX;
    out->maxSharedLocalMemory = 64 << 10;
    out->numSubGroupSizes = LENGTH(sizes) - device->lacks_8_lanes;
    memcpy(out->subGroupSizes, sizes + device->lacks_8_lanes, out->numSubGroupSizes * sizeof *sizes);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_module(ze_device_handle_t device, ze_device_module_properties_t *out) {
    out->spirvVersionSupported = ZE_MAKE_VERSION(1, device->spirv_minor);
    out->flags = ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    out->fp32flags = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST;
    out->fp64flags = out->fp32flags | (device->says_soft_float ? ZE_DEVICE_FP_FLAG_SOFT_FLOAT : 0);
    out->maxArgumentsSize = 2048;
    ze_float_atomic_ext_properties_t *atomics = out->pNext;
    if (atomics && atomics->stype == ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES) {
        atomics->fp32Flags = atomics->fp64Flags = ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memory(ze_device_handle_t device, uint32_t *count, ze_device_memory_properties_t *out) {
    *count = 1;
    if (out) {
        out->totalSize = 3 * MAX_ALLOCATION;
    }
    return ZE_RESULT_SUCCESS;
}

/* The group that computes is not the first, to catch a caller who assumes so. */
static ze_result_t get_groups(ze_device_handle_t device, uint32_t *count, ze_command_queue_group_properties_t *out) {
    *count = *count == 1 ? 1 : 2;
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
        out[i].flags |= i == COMPUTE_ORDINAL ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0;
        out[i].maxMemoryFillPatternSize = 8;
        out[i].numQueues = 1;
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t version, ze_device_dditable_t *table) {
    table->pfnGet = get;
    table->pfnGetProperties = get_properties;
    table->pfnGetComputeProperties = get_compute;
    table->pfnGetModuleProperties = get_module;
    table->pfnGetMemoryProperties = get_memory;
    table->pfnGetCommandQueueGroupProperties = get_groups;
    return ZE_RESULT_SUCCESS;
}
