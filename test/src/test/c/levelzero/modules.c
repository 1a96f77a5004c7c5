/* Modules and their build logs. A native binary is the module's source, then the CPU runtime's binary. */
#include "driver.h"

struct _ze_module_build_log_handle_t {
    char text[4096];
};

static size_t size_of(const struct source *source) {
    return sizeof *source + source->count * sizeof *source->words;
}

static cl_program from_spirv(ze_module_handle_t module, const ze_module_desc_t *desc, char *log) {
    ze_device_handle_t device = module->context->device;
    const uint32_t *words = (const uint32_t *) desc->pInputModule;
    size_t count = desc->inputSize / sizeof *words;
    struct spirv_facts facts;
    if (!read_spirv(words, count, device->spirv_minor, &facts)) {
        strcpy(log, "This is not SPIR-V.");
        return NULL;
    }
    if (device->is_lts && facts.uses_bfloat16) {
        /* The real one takes the process with it, which a test could not outlive. */
        lock(module->context);
        ban(module->context);
        unlock(module->context, ZE_RESULT_SUCCESS);
        return NULL;
    }
    if (device->is_lts && facts.lts_complaint) {
        strcpy(log, facts.lts_complaint);
        return NULL;
    }
    uint32_t size = facts.required_size ? facts.required_size : device->spoils_fp64_at_32 ? 32 : 16;
    struct source *source = module->source = malloc(sizeof *source + 2 * desc->inputSize);
    *source = (struct source) {.required_size = facts.required_size, .actual_size = size};
    bool must_require = facts.uses_sub_groups && !facts.required_size;
    rewrite_spirv(words, count, must_require ? size : 0, device->spoils_fp64_at_32 && size == 32, source);
    module->is_linked = facts.uses_dpas || device->spoils_strided_reads;
    if (module->is_linked) {
        return facts.uses_dpas ? build_with_matrix_units(device, source) : build_with_strided_reads_spoilt(source);
    }
    return clCreateProgramWithIL(cpu_context, source->words, source->count * sizeof *words, NULL);
}

static cl_program from_native(ze_module_handle_t module, const ze_module_desc_t *desc) {
    const struct source *source = (const struct source *) desc->pInputModule;
    if (desc->inputSize <= sizeof *source || desc->inputSize <= size_of(source)) {
        return NULL;
    }
    module->source = memcpy(malloc(size_of(source)), source, size_of(source));
    const uint8_t *binary = desc->pInputModule + size_of(source);
    size_t bytes = desc->inputSize - size_of(source);
    return clCreateProgramWithBinary(cpu_context, 1, &cpu_device, &bytes, &binary, NULL, NULL);
}

static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device, const ze_module_desc_t *desc,
        ze_module_handle_t *out, ze_module_build_log_handle_t *log_out) {
    struct _ze_module_build_log_handle_t log = {""};
    struct _ze_module_handle_t module = {.context = context};
    bool native = desc->format == ZE_MODULE_FORMAT_NATIVE;
    module.program = native ? from_native(&module, desc) : from_spirv(&module, desc, log.text);
    bool fast = desc->pBuildFlags && strstr(desc->pBuildFlags, "-cl-unsafe-math-optimizations");
    // Without the version, which the OpenCL back end names too, the runtime's code for the library's sort crashes.
    const char *options = fast ? "-cl-std=CL3.0 -cl-unsafe-math-optimizations" : "-cl-std=CL3.0";
    ze_result_t result = native ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    if (module.program && (module.is_linked || clBuildProgram(module.program, 1, &cpu_device, options, NULL, NULL) == CL_SUCCESS)) {
        *out = memcpy(malloc(sizeof module), &module, sizeof module);
        count_objects(context, 1);
        result = ZE_RESULT_SUCCESS;
    } else if (module.program) {
        clGetProgramBuildInfo(module.program, cpu_device, CL_PROGRAM_BUILD_LOG, sizeof log.text, log.text, NULL);
        clReleaseProgram(module.program);
        free(module.source);
    }
    if (log_out) {
        *log_out = memcpy(malloc(sizeof log), &log, sizeof log);
    }
    lock(context);
    return unlock(context, result);
}

static ze_result_t destroy(ze_module_handle_t module) {
    count_objects(module->context, -1);
    clReleaseProgram(module->program);
    free(module->source);
    free(module);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_native_binary(ze_module_handle_t module, size_t *bytes, uint8_t *out) {
    if (module->context->device->spoils_strided_reads) {
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE; /* It holds addresses in this process. */
    }
    clGetProgramInfo(module->program, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL);
    *bytes += size_of(module->source);
    if (out) {
        memcpy(out, module->source, size_of(module->source));
        uint8_t *binary = out + size_of(module->source);
        clGetProgramInfo(module->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_log(ze_module_build_log_handle_t log, size_t *bytes, char *out) {
    *bytes = strlen(log->text) + 1;
    if (out) {
        strcpy(out, log->text);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_log(ze_module_build_log_handle_t log) {
    free(log);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetModuleProcAddrTable(ze_api_version_t version, ze_module_dditable_t *table) {
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnGetNativeBinary = get_native_binary;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetModuleBuildLogProcAddrTable(ze_api_version_t version, ze_module_build_log_dditable_t *table) {
    table->pfnGetString = get_log;
    table->pfnDestroy = destroy_log;
    return ZE_RESULT_SUCCESS;
}
