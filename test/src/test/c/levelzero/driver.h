/*
 * A Level Zero driver for tests. It runs kernels on Intel's CPU runtime, reorders commands that no barrier
 * separates, and acts out the faults reported of real drivers. Misuse that a caller could overlook aborts the process.
 */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <level_zero/ze_ddi.h>
#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define HEADER_WORDS 5
#define OPCODE(word) ((word) & SpvOpCodeMask)
#define WORDS(word) ((word) >> SpvWordCountShift)
#define FIRST_WORD(opcode, words) ((words) << SpvWordCountShift | (opcode))

#define COMPUTE_ORDINAL 1
#define MAX_ALLOCATION (UINT64_C(1) << 31)
#define MAX_GROUP_SIZE 1024
#define TICKS_PER_SECOND 19200000
#define TIMESTAMP_BITS 36

/* A device, and how it misbehaves. Each is also a driver, since the driver's build is part of the act. */
struct _ze_device_handle_t {
    const char *name;
    uint32_t build;
    uint32_t spirv_minor;      /* the x of the newest version 1.x that it takes */
    uint32_t device_id;
    uint32_t ip_version;
    bool integrated;
    bool says_soft_float;
    bool spoils_fp64_at_32;    /* and picks 32 when no size is required */
    bool is_lts;               /* bans a context for freeing or destroying what is in use; picky about SPIR-V */
    bool bans_any_free;        /* while any work is in flight, whatever memory it uses */
    bool loses_tails;          /* a launch with work of a later submission behind it skips its last group */
    bool spoils_strided_reads; /* as strided.c describes */
    bool spoils_dpas;          /* pairs the factors' elements wrongly */
    bool lacks_8_lanes;        /* as a real Max does */
    bool never_runs_kernels;
    bool resets;               /* loses the context when the host waits for a launch */
};

struct allocation {
    struct allocation *next;
    char *start;
    size_t bytes;
    bool resident;
    ze_memory_type_t type;
    ze_device_handle_t device;
    int users; /* commands in flight */
};

/* Its lock guards everything that belongs to it. */
struct _ze_context_handle_t {
    ze_device_handle_t device;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct allocation *allocations;
    int objects; /* that must be destroyed before it */
    int in_flight;
    int host_waiters;
    uint64_t submissions; /* of work, which barriers are not */
    bool lost;
};

struct _ze_event_handle_t {
    ze_context_handle_t context;
    bool signalled;
    int users; /* commands in flight that wait for it or signal it */
};

/* What a SPIR-V module says of itself. */
struct spirv_facts {
    uint32_t required_size; /* or 0 */
    bool uses_sub_groups;
    bool uses_bfloat16;
    bool uses_dpas;
    const char *lts_complaint; /* or NULL */
};

struct _ze_module_handle_t {
    ze_context_handle_t context;
    cl_program program;
    bool is_linked; /* with a model, and so built already */
    struct source {
        uint32_t required_size;
        uint32_t actual_size;
        uint32_t count;
        uint32_t words[];
    } *source;
};

struct argument {
    size_t bytes; /* 0 until it is set */
    SpvStorageClass space;
    union {
        void *pointer;
        char value[128];
    };
};

struct _ze_kernel_handle_t {
    ze_module_handle_t module;
    cl_kernel kernel;
    pthread_mutex_t enqueueing;
    size_t group_size[3];
    uint32_t count;
    struct argument arguments[];
};

struct command {
    struct command *next;
    enum { BARRIER, COPY, FILL, TIMESTAMP, LAUNCH } kind;
    ze_event_handle_t signal;
    ze_event_handle_t wait;
    ze_command_list_handle_t origin; /* the closed list that it was executed from, or NULL */
    uint64_t submission;
    char *target;
    const char *source;
    size_t bytes;
    char pattern[8];
    size_t pattern_bytes;
    ze_kernel_handle_t kernel;
    size_t group_size[3];
    size_t group_count[3];
    uint32_t count;
    struct operand {
        struct allocation *memory; /* or NULL */
        struct argument argument;
    } operands[];
};

/* An immediate list, the backlog of a command queue, or a regular list, which has no worker and keeps its commands. */
struct _ze_command_list_handle_t {
    ze_context_handle_t context;
    enum { IMMEDIATE, RECORDING, CLOSED } state;
    cl_command_queue queue;
    pthread_t worker;
    pthread_cond_t appended;
    struct command *first;
    struct command **end;
    int in_flight;
    int patterns_kept;
    bool closing;
};

/* contexts.c */
_Noreturn void misuse(const char *what);
void lock(ze_context_handle_t context);
ze_result_t unlock(ze_context_handle_t context, ze_result_t result);
void ban(ze_context_handle_t context);
void count_objects(ze_context_handle_t context, int change);
struct timespec deadline_in(uint64_t nanos);

/* events.c */
ze_result_t await_event(ze_event_handle_t event, uint64_t timeout);

/* lists.c */
ze_result_t create_immediate(ze_context_handle_t context, ze_device_handle_t device, const ze_command_queue_desc_t *desc,
        ze_command_list_handle_t *out);
ze_result_t destroy_list(ze_command_list_handle_t list);
struct command *new_command(struct command model);
bool find_operands(ze_context_handle_t context, struct command *command);
void submit(ze_command_list_handle_t list, struct command *command);

/* memory.c */
struct allocation *find_allocation(ze_context_handle_t context, const void *start, size_t bytes);

/* worker.c */
void *work(void *list);
bool waits_for_host(ze_context_handle_t context);
void count_uses(ze_command_list_handle_t list, const struct command *command, int change);

/* opencl.c */
extern cl_context cpu_context;
extern cl_device_id cpu_device;
bool start_opencl(void);
cl_program link_with_model(const uint32_t *words, size_t count, const char *model, const char *options);
cl_int run_kernel(cl_command_queue queue, const struct command *launch);

/* spirv.c */
const uint32_t *find_instruction(const struct source *source, uint32_t opcode, int word, uint32_t id);
uint32_t *put(uint32_t *end, const uint32_t *instruction);
bool read_spirv(const uint32_t *words, size_t count, uint32_t newest_minor, struct spirv_facts *facts);
SpvStorageClass parameter_space(const struct source *source, const char *kernel, uint32_t index);
void rewrite_spirv(const uint32_t *words, size_t count, uint32_t size_to_require, bool spoil_fp64, struct source *out);

/* dpas.c */
cl_program build_with_matrix_units(ze_device_handle_t device, const struct source *source);

/* strided.c */
cl_program build_with_strided_reads_spoilt(const struct source *source);
cl_int run_watching_reads(cl_command_queue queue, const struct command *launch);
