/* The drivers, each with one device. The conformance suite runs on the first, which is strict but right. */
#include "driver.h"

#define IP_VERSION(architecture, release) ((architecture) << 22 | (release) << 14)
#define MAX_1550 .device_id = 0x0BD5, .ip_version = IP_VERSION(12, 60)
#define ARC_A750 .device_id = 0x56A1, .ip_version = IP_VERSION(12, 55), .spoils_fp64_at_32 = true
#define ROLLING .build = 35000, .spirv_minor = 4
#define LTS_2350 .build = 27642, .spirv_minor = 2, .is_lts = true
#define LTS_2523 .build = 33578, .spirv_minor = 3, .is_lts = true

static struct _ze_device_handle_t profiles[] = {
    {"test-lts-2350", LTS_2350, MAX_1550},
    {"test-lts", LTS_2523, MAX_1550},
    {"test-lts-banning-any-free", LTS_2523, MAX_1550, .bans_any_free = true},
    {"test-lts-losing-tails", LTS_2523, MAX_1550, .loses_tails = true},
    {"test-lts-stuck", LTS_2523, MAX_1550, .never_runs_kernels = true},
    {"test-lts-spoiling-strides", LTS_2523, MAX_1550, .spoils_strided_reads = true},
    {"test-plain", ROLLING, MAX_1550},
    {"test-integrated", ROLLING, .device_id = 0x7D55, .ip_version = IP_VERSION(12, 71), .integrated = true},
    {"test-resetting", ROLLING, MAX_1550, .resets = true},
    {"test-a750", ROLLING, ARC_A750, .says_soft_float = true},
    {"test-a750-looking-native", ROLLING, ARC_A750, .spoils_dpas = true},
    {"test-max", ROLLING, MAX_1550, .lacks_8_lanes = true},
};

static const ze_driver_extension_properties_t EXTENSIONS[] = {
    {ZE_MEMORY_FREE_POLICIES_EXT_NAME, ZE_MAKE_VERSION(1, 0)},
    {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, ZE_MAKE_VERSION(1, 0)},
    {ZE_FLOAT_ATOMICS_EXT_NAME, ZE_MAKE_VERSION(1, 0)},
    {"ZE_extension_device_ip_version", ZE_MAKE_VERSION(1, 0)},
    {"ZE_extension_bfloat16_conversions", ZE_MAKE_VERSION(1, 0)},
};

static ze_result_t init(ze_init_flags_t flags) {
    return start_opencl() ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

static ze_result_t get(uint32_t *count, ze_driver_handle_t *drivers) {
    if (*count == 0 || *count > LENGTH(profiles)) {
        *count = LENGTH(profiles);
    }
    for (uint32_t i = 0; drivers && i < *count; i++) {
        drivers[i] = (ze_driver_handle_t) &profiles[i];
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_driver_handle_t driver, ze_driver_properties_t *properties) {
    properties->driverVersion = 0x01030000 + ((ze_device_handle_t) driver)->build;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extensions(ze_driver_handle_t driver, uint32_t *count, ze_driver_extension_properties_t *out) {
    if (*count == 0 || *count > LENGTH(EXTENSIONS)) {
        *count = LENGTH(EXTENSIONS);
    }
    if (out) {
        memcpy(out, EXTENSIONS, *count * sizeof *out);
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t version, ze_global_dditable_t *table) {
    table->pfnInit = init;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDriverProcAddrTable(ze_api_version_t version, ze_driver_dditable_t *table) {
    table->pfnGet = get;
    table->pfnGetProperties = get_properties;
    table->pfnGetExtensionProperties = get_extensions;
    return ZE_RESULT_SUCCESS;
}
