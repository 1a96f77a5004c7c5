/* Starting the driver, and what it and its devices say of themselves. */
#include "driver.h"

struct settings settings;

static long setting(const char *name, long otherwise) {
    const char *value = getenv(name);
    return value && *value ? atol(value) : otherwise;
}

CUresult cuDriverGetVersion(int *version) {
    REQUIRE(version, INVALID_VALUE);
    *version = settings.version ?: setting("WEFT_CUDA_DRIVER_VERSION", 13000);
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    LOCK;
    REQUIRE(flags == 0, INVALID_VALUE);
    int devices = setting("WEFT_CUDA_DEVICES", 1);
    settings.devices = devices < MAX_DEVICES ? devices : MAX_DEVICES;
    settings.capability = setting("WEFT_CUDA_CAPABILITY", 90);
    settings.memory = setting("WEFT_CUDA_MEMORY", 4L << 30);
    cuDriverGetVersion(&settings.version);
    settings.initialized = devices > 0;
    return settings.initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
    switch (error) {
#define RESULT(constant) case constant: *name = #constant; return CUDA_SUCCESS;
#include "results.h"
    }
    *name = NULL;
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    TRY(cuGetErrorName(error, text));
    *text = error ? "the test driver has no more to say of this error" : "no error";
    return CUDA_SUCCESS;
}

CUresult check_device(CUdevice device) {
    REQUIRE(settings.initialized, NOT_INITIALIZED);
    REQUIRE(device >= 0 && device < settings.devices, INVALID_DEVICE);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    TRY(check_device(0));
    *count = settings.devices;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    TRY(check_device(ordinal));
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    TRY(check_device(device));
    REQUIRE(name && length > 0, INVALID_VALUE);
    snprintf(name, length, "Weft CUDA test device");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    TRY(check_device(device));
    memcpy(uuid->bytes, "weft-cuda-test-0", sizeof uuid->bytes);
    uuid->bytes[15] += device;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    TRY(check_device(device));
    *bytes = settings.memory;
    return CUDA_SUCCESS;
}

/* Whatever is not listed is a feature that the device lacks. */
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    TRY(check_device(device));
    REQUIRE(value && attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX, INVALID_VALUE);
#define ATTRIBUTE(name) [CU_DEVICE_ATTRIBUTE_##name]
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) = settings.capability / 10,
        ATTRIBUTE(COMPUTE_CAPABILITY_MINOR) = settings.capability % 10,
        ATTRIBUTE(WARP_SIZE) = WARP,
        ATTRIBUTE(MAX_THREADS_PER_BLOCK) = MAX_THREADS,
        ATTRIBUTE(MAX_BLOCK_DIM_X) = MAX_THREADS,
        ATTRIBUTE(MAX_BLOCK_DIM_Y) = MAX_THREADS,
        ATTRIBUTE(MAX_BLOCK_DIM_Z) = MAX_BLOCK_Z,
        ATTRIBUTE(MAX_GRID_DIM_X) = MAX_GRID_X,
        ATTRIBUTE(MAX_GRID_DIM_Y) = MAX_GRID_YZ,
        ATTRIBUTE(MAX_GRID_DIM_Z) = MAX_GRID_YZ,
        ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK) = DEFAULT_SHARED_BYTES,
        ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) = MAX_SHARED_BYTES,
        ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) = MAX_SHARED_BYTES + 1024,
        ATTRIBUTE(RESERVED_SHARED_MEMORY_PER_BLOCK) = 1024,
        ATTRIBUTE(TOTAL_CONSTANT_MEMORY) = 64 << 10,
        ATTRIBUTE(MAX_PITCH) = INT32_MAX,
        ATTRIBUTE(MULTIPROCESSOR_COUNT) = 4,
        ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR) = 2048,
        ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR) = 32,
        ATTRIBUTE(MAX_REGISTERS_PER_BLOCK) = 64 << 10,
        ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR) = 64 << 10,
        ATTRIBUTE(CLOCK_RATE) = 1000000,
        ATTRIBUTE(MEMORY_CLOCK_RATE) = 1000000,
        ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH) = 64,
        ATTRIBUTE(L2_CACHE_SIZE) = 1 << 20,
        ATTRIBUTE(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) = 2,
        ATTRIBUTE(PCI_BUS_ID) = 1 + device,
        ATTRIBUTE(ASYNC_ENGINE_COUNT) = 2,
        ATTRIBUTE(CONCURRENT_KERNELS) = 1,
        ATTRIBUTE(UNIFIED_ADDRESSING) = 1,
        ATTRIBUTE(CAN_MAP_HOST_MEMORY) = 1,
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}
