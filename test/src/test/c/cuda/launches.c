/* Functions, and the limits on launching them. */
#include "driver.h"

static unsigned max_threads(const struct kernel *kernel) {
    return kernel->max_threads && kernel->max_threads < MAX_THREADS ? kernel->max_threads : MAX_THREADS;
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
    LOCK_CONTEXT;
    TRY(check(function, FUNCTION_HANDLE, context));
    *name = function->kernel->name;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes) {
    LOCK_CONTEXT;
    TRY(check(function, FUNCTION_HANDLE, context));
    REQUIRE(offset && index < (size_t) function->kernel->parameter_count, INVALID_VALUE);
    *offset = function->kernel->windows[index].offset;
    if (bytes) {
        *bytes = function->kernel->windows[index].bytes;
    }
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    LOCK_CONTEXT;
    TRY(check(function, FUNCTION_HANDLE, context));
    REQUIRE(value && attribute < CU_FUNC_ATTRIBUTE_MAX, INVALID_VALUE);
    const struct kernel *kernel = function->kernel;
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = max_threads(kernel),
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = kernel->shared_bytes,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = function->program->const_bytes,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = kernel->local_bytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = kernel->max_registers && kernel->max_registers < 32 ? kernel->max_registers : 32,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = function->program->target,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = settings.capability,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = function->max_dynamic_bytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = CU_SHAREDMEM_CARVEOUT_DEFAULT,
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    LOCK_CONTEXT;
    TRY(check(function, FUNCTION_HANDLE, context));
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
        REQUIRE(value >= 0 && value + function->kernel->shared_bytes <= MAX_SHARED_BYTES, INVALID_VALUE);
        function->max_dynamic_bytes = value;
    } else {
        REQUIRE(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT && value >= -1 && value <= 100, INVALID_VALUE);
    }
    return CUDA_SUCCESS;
}

static CUresult check_sizes(const struct launch *launch) {
    const unsigned *grid = launch->grid, *block = launch->block, *required = launch->kernel->required;
    for (int i = 0; i < 3; i++) {
        REQUIRE(grid[i] > 0 && grid[i] <= (i == 0 ? MAX_GRID_X : MAX_GRID_YZ), INVALID_VALUE);
        REQUIRE(block[i] > 0 && block[i] <= (i == 2 ? MAX_BLOCK_Z : MAX_THREADS), INVALID_VALUE);
        REQUIRE(!required[i] || block[i] == required[i], INVALID_VALUE);
    }
    REQUIRE(!launch->kernel->paired || grid[1] % 2 == 0, INVALID_CLUSTER_SIZE);
    REQUIRE(block[0] * block[1] * block[2] <= max_threads(launch->kernel), INVALID_VALUE);
    return CUDA_SUCCESS;
}

static CUresult find_buffer(void **extra, size_t expected_bytes, void **buffer) {
    const size_t *bytes = NULL;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        REQUIRE(*extra == CU_LAUNCH_PARAM_BUFFER_POINTER || *extra == CU_LAUNCH_PARAM_BUFFER_SIZE, INVALID_VALUE);
        *buffer = *extra == CU_LAUNCH_PARAM_BUFFER_POINTER ? extra[1] : *buffer;
        bytes = *extra == CU_LAUNCH_PARAM_BUFFER_SIZE ? extra[1] : bytes;
    }
    REQUIRE(!expected_bytes || (*buffer && bytes && *bytes >= expected_bytes), INVALID_VALUE);
    REQUIRE(!bytes || *bytes == expected_bytes, LAUNCH_OUT_OF_RESOURCES);
    return CUDA_SUCCESS;
}

CUresult prepare_launch(CUcontext context, const CUlaunchConfig *config, CUfunction function, void **parameters,
        void **extra, struct command **out) {
    TRY(check(function, FUNCTION_HANDLE, context));
    const struct kernel *kernel = function->kernel;
    struct launch launch = {context, kernel, {config->gridDimX, config->gridDimY, config->gridDimZ},
            {config->blockDimX, config->blockDimY, config->blockDimZ}, config->sharedMemBytes, NULL};
    void *buffer = NULL;
    TRY(check_sizes(&launch));
    REQUIRE(launch.dynamic_bytes <= (unsigned) function->max_dynamic_bytes, INVALID_VALUE);
    REQUIRE(parameters ? !extra : extra || !kernel->parameter_count, INVALID_VALUE);
    TRY(extra ? find_buffer(extra, kernel->parameter_bytes, &buffer) : CUDA_SUCCESS);
    *out = new_command(LAUNCH, kernel->parameter_bytes);
    (*out)->function = function;
    (*out)->launch = launch;
    for (int i = 0; i < kernel->parameter_count; i++) {
        const struct window *window = &kernel->windows[i];
        memcpy((*out)->data + window->offset, parameters ? parameters[i] : (char *) buffer + window->offset, window->bytes);
    }
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters, void **extra) {
    LOCK_CONTEXT;
    REQUIRE(config && (config->attrs || !config->numAttrs), INVALID_VALUE);
    for (unsigned i = 0; i < config->numAttrs; i++) {
        REQUIRE(config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_IGNORE, NOT_SUPPORTED);
    }
    CUstream stream = config->hStream;
    struct command *command;
    TRY(resolve_stream(context, &stream));
    TRY(prepare_launch(context, config, function, parameters, extra, &command));
    submit(stream, command);
    return CUDA_SUCCESS;
}
