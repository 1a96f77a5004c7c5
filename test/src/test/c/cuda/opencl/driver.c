/* A libOpenCL.so.1 that lists the test device as NVIDIA's driver would, and builds programs for it. It runs nothing. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUERY size_t room, void *value, size_t *size
#define BYTES(data, count) answer(data, count, room, value, size)
#define TEXT(text) BYTES(text, strlen(text) + 1)
#define NUMBERS(Type, ...) BYTES(((Type[]) {__VA_ARGS__}), sizeof((Type[]) {__VA_ARGS__}))
#define LONGEST 4096

struct _cl_program {
    char *source, *log, *ir, *ptx;
};

/* Its line in the program's LLVM IR, which refers to the metadata that describe it. */
struct _cl_kernel {
    const char *ir;
    char *line;
};

static cl_int answer(const void *data, size_t bytes, QUERY) {
    if (value && room < bytes) {
        return CL_INVALID_VALUE;
    } else if (value) {
        memcpy(value, data, bytes);
    }
    if (size) {
        *size = bytes;
    }
    return CL_SUCCESS;
}

static void *created(void *object, cl_int *status) {
    if (status) {
        *status = object ? CL_SUCCESS : CL_INVALID_VALUE;
    }
    return object;
}

static cl_int list_one(void *handles, cl_uint *count) {
    if (handles) {
        *(void **) handles = "handle";
    }
    if (count) {
        *count = 1;
    }
    return CL_SUCCESS;
}

/* LWJGL looks for this one. */
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return NULL;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    return list_one(platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count) {
    return getenv("WEFT_CUDA_WITHOUT_OPENCL") ? CL_DEVICE_NOT_FOUND : list_one(devices, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, QUERY) {
    return TEXT(name == CL_PLATFORM_NAME ? "NVIDIA CUDA" : name == CL_PLATFORM_VERSION ? "OpenCL 1.2 CUDA" : "");
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, QUERY) {
    switch (name) {
        case CL_DEVICE_NAME: return TEXT("Weft CUDA test device");
        case CL_DEVICE_VERSION: return TEXT("OpenCL 1.2 CUDA");
        case CL_DEVICE_OPENCL_C_VERSION: return TEXT("OpenCL C 1.2");
        case CL_DRIVER_VERSION: return TEXT("test");
        case CL_DEVICE_PROFILE: return TEXT("FULL_PROFILE");
        case CL_DEVICE_EXTENSIONS: return TEXT("cl_khr_fp64 cl_khr_global_int32_base_atomics");
        case CL_DEVICE_TYPE: return NUMBERS(cl_device_type, CL_DEVICE_TYPE_GPU);
        case CL_DEVICE_MAX_WORK_ITEM_SIZES: return NUMBERS(size_t, 1024, 1024, 64);
        case CL_DEVICE_HOST_UNIFIED_MEMORY: return NUMBERS(cl_bool, CL_FALSE);
        case CL_DEVICE_SINGLE_FP_CONFIG:
        case CL_DEVICE_DOUBLE_FP_CONFIG: return NUMBERS(cl_device_fp_config, CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
        /* The rest are limits on running, and features that it has. */
        default: return NUMBERS(cl_uint, 1024);
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
        void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status) {
    return created("context", status);
}

cl_int clRetainContext(cl_context context) {
    return CL_SUCCESS;
}

cl_int clReleaseContext(cl_context context) {
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status) {
    cl_program program = calloc(1, sizeof *program);
    program->source = strndup(*texts, *lengths);
    return created(program, status);
}

static FILE *open_in(const char *folder, const char *name, const char *mode) {
    char path[LONGEST];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, mode);
}

/* Returns an empty text if there is no such file. */
static char *read_in(const char *folder, const char *name) {
    FILE *file = open_in(folder, name, "r");
    char *text = NULL;
    size_t room = 0;
    if (!file || getdelim(&text, &room, 0, file) < 0) {
        free(text);
        text = strdup("");
    }
    if (file) {
        fclose(file);
    }
    return text;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
        void (*notify)(cl_program, void *), void *data) {
    char folder[] = P_tmpdir "/weft-opencl-XXXXXX", command[LONGEST];
    if (!mkdtemp(folder)) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    FILE *file = open_in(folder, "source.cl", "w");
    fputs(program->source, file);
    fclose(file);
    /* To a driver, only double quotes group words. */
    file = open_in(folder, "options", "w");
    for (const char *c = options; *c; c++) {
        fprintf(file, *c == '\'' ? "\\%c" : "%c", *c);
    }
    fclose(file);
    snprintf(command, sizeof command, "sh \"%s\" %s 2> %s/log", COMPILER, folder, folder);
    int failed = system(command);
    program->log = read_in(folder, "log");
    program->ir = read_in(folder, "program.ll");
    program->ptx = read_in(folder, "program.ptx");
    snprintf(command, sizeof command, "rm -r %s", folder);
    return system(command) ? CL_OUT_OF_HOST_MEMORY : failed ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, QUERY) {
    return name == CL_PROGRAM_BUILD_LOG ? TEXT(program->log) : CL_INVALID_VALUE;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, QUERY) {
    char names[LONGEST] = "";
    size_t count = 0;
    for (const char *at = program->ptx; (at = strstr(at, "\n.entry ")); count++) {
        at += strlen("\n.entry ");
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%.*s", count ? ";" : "", (int) strcspn(at, "("), at);
    }
    switch (name) {
        case CL_PROGRAM_NUM_KERNELS: return NUMBERS(size_t, count);
        case CL_PROGRAM_KERNEL_NAMES: return TEXT(names);
        case CL_PROGRAM_BINARY_SIZES: return NUMBERS(size_t, strlen(program->ptx) + 1);
        case CL_PROGRAM_BINARIES: strcpy(*(char **) value, program->ptx); return CL_SUCCESS;
        default: return CL_INVALID_VALUE;
    }
}

cl_int clReleaseProgram(cl_program program) {
    free(program->source);
    free(program->log);
    free(program->ir);
    free(program->ptx);
    free(program);
    return CL_SUCCESS;
}

/* It does not keep its program alive. */
cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    char key[LONGEST];
    snprintf(key, sizeof key, "spir_kernel void @%s(", name);
    const char *line = strstr(program->ir, key);
    cl_kernel kernel = line ? malloc(sizeof *kernel) : NULL;
    if (kernel) {
        *kernel = (struct _cl_kernel) {program->ir, strndup(line, strcspn(line, "\n"))};
    }
    return created(kernel, status);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    free(kernel->line);
    free(kernel);
    return CL_SUCCESS;
}

/* Copies an element of the kernel's metadata of that name, which is a number or a string. It is empty past the end. */
static char *element(cl_kernel kernel, const char *name, unsigned index, char out[LONGEST]) {
    char key[64];
    const char *at = strstr(kernel->line, name);
    *out = 0;
    if (at) {
        snprintf(key, sizeof key, "\n!%d = !", atoi(at + strlen(name) + strlen(" !")));
        for (at = strchr(strstr(kernel->ir, key), '{'); index > 0 && *at != '}'; index--) {
            at = strpbrk(at + 1, ",}");
        }
        if (*at != '}' && sscanf(at + 1, " i32 %20[0-9]", out) != 1) {
            sscanf(at + 1, " !\"%200[^\"]", out);
        }
    }
    return out;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, QUERY) {
    char text[LONGEST];
    cl_uint count = 0;
    while (*element(kernel, "!kernel_arg_addr_space", count, text)) {
        count++;
    }
    return name == CL_KERNEL_NUM_ARGS ? NUMBERS(cl_uint, count) : CL_INVALID_VALUE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, QUERY) {
    char text[LONGEST];
    size_t shape[3];
    for (int axis = 0; axis < 3; axis++) {
        shape[axis] = atoi(element(kernel, "!reqd_work_group_size", axis, text));
    }
    return name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE ? BYTES(shape, sizeof shape) : CL_INVALID_VALUE;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, QUERY) {
    static const cl_uint spaces[] = {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
            CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL};
    char text[LONGEST];
    element(kernel, name == CL_KERNEL_ARG_NAME ? "!kernel_arg_name" : name == CL_KERNEL_ARG_TYPE_NAME ? "!kernel_arg_type"
            : "!kernel_arg_addr_space", index, text);
    switch (name) {
        case CL_KERNEL_ARG_NAME:
        case CL_KERNEL_ARG_TYPE_NAME: return TEXT(text);
        case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return NUMBERS(cl_uint, spaces[atoi(text)]);
        case CL_KERNEL_ARG_TYPE_QUALIFIER: return NUMBERS(cl_kernel_arg_type_qualifier, CL_KERNEL_ARG_TYPE_NONE);
        default: return CL_INVALID_VALUE;
    }
}
