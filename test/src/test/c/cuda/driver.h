/*
 * A CUDA driver for tests. It interprets PTX on the CPU, and takes every liberty that NVIDIA's documentation allows, so
 * that what could go wrong on a GPU goes wrong here. WEFT_CUDA_* variables, listed in devices.c, act out other machines.
 */
#pragma once

#include "ptx.h"
#include <pthread.h>

#define MAX_DEVICES 8
#define MAX_SHARED_BYTES (227 << 10)
#define MAX_GRID_X INT32_MAX
#define MAX_GRID_YZ 65535
#define MAX_BLOCK_Z 64

#define TRY(call) do { CUresult failure = (call); if (failure) return failure; } while (0)
#define REQUIRE(condition, error) TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_##error)

/* One lock guards everything. These hold it to the end of the block, and LOCK_CONTEXT declares the thread's `context`. */
#define LOCK __attribute__((cleanup(unlock), unused)) int locked = pthread_mutex_lock(&lock)
#define LOCK_CONTEXT LOCK; CUcontext context; TRY(usable_context(&context))

struct settings {
    bool initialized;
    int devices, version, capability;
    size_t memory;
};

/* The start of whatever a handle points to. It is never freed, so that a stale handle can be told from a new one. */
struct object {
    enum kind { DESTROYED, ALLOCATION, STREAM, EVENT, MODULE, FUNCTION_HANDLE, GRAPH, GRAPH_EXEC } kind;
    CUcontext context; /* or NULL */
    struct object *next, **link;
    void (*release)(void *object);
};

/* A device's primary context. */
struct CUctx_st {
    int retained;
    _Atomic CUresult error;
    size_t allocated;
    CUstream streams; /* those with a thread, which a destroyed one keeps until it is idle */
    CUstream null_stream;
};

/* The moment when a stream has finished so many commands. */
struct point {
    CUstream stream; /* or NULL, for one that has passed */
    uint64_t count;
};

/* Rows of bytes to copy, or to fill if there is an element size. */
struct transfer {
    uint64_t target, source;
    size_t width, height, target_pitch, source_pitch;
    uint32_t value, element_bytes;
};

struct command {
    struct command *next;
    enum { WAIT, RECORD, TRANSFER, LAUNCH } kind;
    struct point point;
    CUevent event;
    struct transfer transfer;
    CUfunction function;
    struct launch launch;
    size_t bytes;
    _Alignas(16) char data[]; /* a kernel's arguments, or the staged source of a copy */
};

struct CUstream_st {
    struct object object;
    CUstream next;
    CUcontext context;
    bool blocking; /* takes turns with the null stream */
    bool closing;
    pthread_cond_t wake;
    struct command *first, **end;
    uint64_t submitted, completed, awaited;
};

struct CUevent_st {
    struct object object;
    bool timed;
    struct point point;
    struct timespec time;
};

struct CUfunc_st {
    struct object object;
    const struct kernel *kernel;
    const struct program *program;
    int max_dynamic_bytes;
};

/* devices.c */
extern struct settings settings;
CUresult check_device(CUdevice device);

/* contexts.c */
extern pthread_mutex_t lock;
void unlock(int *locked);
CUresult usable_context(CUcontext *out);
CUdevice device_of(CUcontext context);
void *create(size_t bytes, enum kind kind, CUcontext context, void (*release)(void *object));
bool is_live(const void *handle, enum kind kind);
CUresult check(const void *handle, enum kind kind, CUcontext context);
CUresult destroy(void *handle);

/* memory.c */
enum residence { INVALID, PAGEABLE, PINNED, DEVICE };
enum residence locate(uint64_t address, size_t bytes, char **host);

/* transfers.c */
CUresult prepare_transfer(struct transfer transfer, struct command **out);
CUresult run_transfer(const struct command *command);

/* streams.c */
struct command *new_command(int kind, size_t bytes);
CUresult resolve_stream(CUcontext context, CUstream *stream);
struct point submit(CUstream stream, struct command *command);
void submit_wait(CUstream stream, struct point point);
bool has_passed(struct point point);
void await(struct point point);
CUresult drain(CUcontext context);

/* launches.c */
CUresult prepare_launch(CUcontext context, const CUlaunchConfig *config, CUfunction function, void **parameters,
        void **extra, struct command **out);
