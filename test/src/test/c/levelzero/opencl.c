/* Intel's CPU runtime, which does the computing. Its kernels can address any of the host's memory. */
#include "driver.h"

cl_context cpu_context;
cl_device_id cpu_device;

static void find_runtime(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(LENGTH(platforms), platforms, &count);
    for (cl_uint i = 0; i < count && i < LENGTH(platforms) && !cpu_context; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, "Intel") && clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &cpu_device, NULL) == 0) {
            setenv("CL_DISABLE_STACK_TRACE", "1", 0); /* Leaves the JVM its signal handlers. */
            cpu_context = clCreateContext(NULL, 1, &cpu_device, NULL, NULL, NULL);
        }
    }
}

bool start_opencl(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_runtime);
    return cpu_context != NULL;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const struct argument *argument) {
    switch (argument->space) {
    case SpvStorageClassCrossWorkgroup:
        return clSetKernelArgSVMPointer(kernel, index, argument->pointer);
    case SpvStorageClassWorkgroup:
        return clSetKernelArg(kernel, index, argument->bytes, NULL);
    default:
        return clSetKernelArg(kernel, index, argument->bytes, argument->value);
    }
}

/* Returns when the kernel has ended. */
cl_int run_kernel(cl_command_queue queue, const struct command *launch) {
    ze_kernel_handle_t kernel = launch->kernel;
    size_t items[3];
    for (int axis = 0; axis < 3; axis++) {
        items[axis] = launch->group_count[axis] * launch->group_size[axis];
    }
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&kernel->enqueueing);
    for (uint32_t i = 0; i < launch->count && status == CL_SUCCESS; i++) {
        status = set_argument(kernel->kernel, i, &launch->operands[i].argument);
    }
    if (status == CL_SUCCESS) {
        status = clEnqueueNDRangeKernel(queue, kernel->kernel, 3, NULL, items, launch->group_size, 0, NULL, NULL);
    }
    pthread_mutex_unlock(&kernel->enqueueing);
    return status == CL_SUCCESS ? clFinish(queue) : status;
}

static void fail_with_log(cl_program program) {
    static char log[1 << 16] = "a module could not be linked with a model";
    clGetProgramBuildInfo(program, cpu_device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    misuse(log);
}

/* Builds a module together with OpenCL C that defines what it imports. */
cl_program link_with_model(const uint32_t *words, size_t count, const char *model, const char *options) {
    cl_program parts[] = {
        clCreateProgramWithIL(cpu_context, words, count * sizeof *words, NULL),
        clCreateProgramWithSource(cpu_context, 1, &model, NULL, NULL),
    };
    for (size_t i = 0; i < LENGTH(parts); i++) {
        if (clCompileProgram(parts[i], 1, &cpu_device, options, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS) {
            fail_with_log(parts[i]);
        }
    }
    cl_int status;
    cl_program linked = clLinkProgram(cpu_context, 1, &cpu_device, "", LENGTH(parts), parts, NULL, NULL, &status);
    if (status != CL_SUCCESS) {
        fail_with_log(linked);
    }
    for (size_t i = 0; i < LENGTH(parts); i++) {
        clReleaseProgram(parts[i]);
    }
    return linked;
}
