/* Modules. A cubin is the PTX behind a prefix that names the device's architecture. */
#include "driver.h"
#include <ctype.h>
#include <elf.h>

#define MAGIC "\177ELF weft sm_"

struct CUmod_st {
    struct object object;
    struct program program;
    CUfunction *functions;
};

/* The caller's own arrays. */
struct options {
    unsigned count;
    CUjit_option *keys;
    void **values;
};

static _Atomic long assemblies_with_lines;

long weft_assemblies_with_lines(void) {
    return assemblies_with_lines;
}

static void **option(struct options options, CUjit_option key) {
    for (unsigned i = 0; i < options.count; i++) {
        if (options.keys[i] == key) {
            return &options.values[i];
        }
    }
    return NULL;
}

/* Notes the room in the information log and the error log, since writing one overwrites its size. */
static CUresult read_options(struct options options, size_t log_bytes[2]) {
    REQUIRE(!options.count || (options.keys && options.values), INVALID_VALUE);
    for (unsigned i = 0; i < options.count; i++) {
        REQUIRE(options.keys[i] < CU_JIT_NUM_OPTIONS, INVALID_VALUE);
    }
    for (int i = 0; i < 2; i++) {
        void **size = option(options, i ? CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES : CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
        log_bytes[i] = size ? (unsigned) (uintptr_t) *size : 0;
    }
    return CUDA_SUCCESS;
}

static void write_logs(struct options options, const size_t log_bytes[2], const char *errors) {
    for (int i = 0; i < 2; i++) {
        void **buffer = option(options, i ? CU_JIT_ERROR_LOG_BUFFER : CU_JIT_INFO_LOG_BUFFER);
        if (buffer && *buffer && log_bytes[i]) {
            snprintf(*buffer, log_bytes[i], "%s", i ? errors : "");
            *option(options, i ? CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES : CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES) = (void *) strlen(*buffer);
        }
    }
}

/* Lets go of the lock meanwhile. CUDA 11.0 brought PTX 7.0, and the two have counted up together, give or take. */
static CUresult compile(const char *text, struct options options, const size_t log_bytes[2], struct program *out) {
    char errors[1024] = "";
    int newest = (settings.version / 1000 - 4) * 10 + settings.version % 1000 / 10;
    pthread_mutex_unlock(&lock);
    CUresult result = parse_ptx(text, newest - (newest > 85 && newest < 90), settings.capability, out, errors, sizeof errors);
    pthread_mutex_lock(&lock);
    write_logs(options, log_bytes, errors);
    return result;
}

static void release_module(void *object) {
    CUmodule module = object;
    for (int i = 0; i < module->program.kernel_count; i++) {
        destroy(module->functions[i]);
    }
    drain(module->object.context);
    free(module->functions);
    free_program(&module->program);
}

CUresult cuModuleLoadDataEx(CUmodule *out, const void *image, unsigned count, CUjit_option *keys, void **values) {
    LOCK_CONTEXT;
    struct options options = {count, keys, values};
    struct program program;
    size_t log_bytes[2];
    char *text = (char *) image;
    REQUIRE(out && image, INVALID_VALUE);
    TRY(read_options(options, log_bytes));
    if (strncmp(text, ELFMAG "\2", SELFMAG + 1) == 0) {
        /* Machine code cannot be interpreted, so a real cubin must be followed by one of this driver's. */
        const Elf64_Ehdr *elf = image;
        size_t sections = elf->e_shoff + elf->e_shnum * elf->e_shentsize, segments = elf->e_phoff + elf->e_phnum * elf->e_phentsize;
        text += sections > segments ? sections : segments;
    }
    bool is_cubin = strncmp(text, MAGIC, strlen(MAGIC)) == 0;
    if (is_cubin) {
        REQUIRE(strtol(text + strlen(MAGIC), &text, 10) == settings.capability, NO_BINARY_FOR_GPU);
    }
    REQUIRE(isspace((unsigned char) *text) || *text == '/' || *text == '.', INVALID_IMAGE);
    CUresult result = compile(text, options, log_bytes, &program);
    TRY(result && is_cubin ? CUDA_ERROR_INVALID_IMAGE : result);
    void **lines = option(options, CU_JIT_GENERATE_LINE_INFO);
    assemblies_with_lines += !is_cubin && lines && *lines;
    CUmodule module = *out = create(sizeof *module, MODULE, context, release_module);
    module->program = program;
    module->functions = calloc(program.kernel_count, sizeof *module->functions);
    for (int i = 0; i < program.kernel_count; i++) {
        CUfunction function = module->functions[i] = create(sizeof *function, FUNCTION_HANDLE, context, NULL);
        function->kernel = &program.kernels[i];
        function->program = &module->program;
        function->max_dynamic_bytes = DEFAULT_SHARED_BYTES - function->kernel->shared_bytes;
    }
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    LOCK_CONTEXT;
    TRY(drain(context));
    TRY(check(module, MODULE, context));
    return destroy(module);
}

CUresult cuModuleGetFunction(CUfunction *out, CUmodule module, const char *name) {
    LOCK_CONTEXT;
    TRY(check(module, MODULE, context));
    REQUIRE(out && name, INVALID_VALUE);
    for (int i = 0; i < module->program.kernel_count; i++) {
        if (strcmp(module->program.kernels[i].name, name) == 0) {
            *out = module->functions[i];
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
    LOCK_CONTEXT;
    TRY(check(module, MODULE, context));
    *count = module->program.kernel_count;
    return CUDA_SUCCESS;
}

/* No order is promised, so it is not that of the text. */
CUresult cuModuleEnumerateFunctions(CUfunction *out, unsigned room, CUmodule module) {
    LOCK_CONTEXT;
    TRY(check(module, MODULE, context));
    for (unsigned i = 0, count = module->program.kernel_count; i < room && i < count; i++) {
        out[i] = module->functions[count - 1 - i];
    }
    return CUDA_SUCCESS;
}
