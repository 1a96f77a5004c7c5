/* Decoded PTX, and the interpreter that runs it a warp at a time. */
#pragma once

#include <cuda.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define ROUND_UP(value, step) (((value) + (step) - 1) / (step) * (step))
#define WARP 32
#define ALL_LANES UINT32_MAX
#define MAX_THREADS 1024
#define DEFAULT_SHARED_BYTES (48 << 10)
#define GARBAGE 0xCB
#define CANONICAL_NAN 0x7FFFFFFF
#define EACH_LANE(lane, mask) for (uint32_t rest = (mask), lane; rest && (lane = __builtin_ctz(rest), 1); rest &= rest - 1)

/* Adds a zeroed element to an array that grows by doubling. */
#define APPEND(array, count) ((array) = grow(array, count, sizeof *(array)), &(array)[(count)++])

/* A register of every lane. The bits above its type's width mean nothing. */
typedef uint64_t row[WARP];

/* A generic address is an address within a space, with the space in its top byte. */
enum space { GLOBAL, SHARED, LOCAL, CONST, PARAM, GENERIC };
#define SPACE_SHIFT 56

/* The first registers of every kernel. */
enum { SINK, TID, NTID = TID + 3, CTAID = NTID + 3, NCTAID = CTAID + 3, LANEID = NCTAID + 3, DYNAMIC_SMEM_SIZE, SPECIALS };

struct type {
    char kind; /* b, s, u, f or p */
    uint8_t bits;
};

struct instruction;
typedef void operation(const struct instruction *in, uint32_t mask, uint64_t *d, const uint64_t *a, const uint64_t *b,
        const uint64_t *c);

struct run;
struct warp;

/* Returns false if the lanes should let others run first. */
typedef bool special(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask);

/* What an instruction of the tensor cores multiplies. */
struct product {
    enum { F16, BF16, S8 } factors;
    int columns;
    bool left_in_registers, accumulates, transposes_left, transposes_right;
};

struct instruction {
    enum { COMPUTE, LOAD, STORE, ATOMIC, BRANCH, CALL, RETURN, EXIT, TRAP, BARRIER, WARP_SYNC, ACTIVEMASK, FENCE, SPECIAL } opcode;
    enum { ADD, MIN, MAX, AND, OR, XOR, EXCH, CAS, IDX, UP, DOWN, BFLY, ALL, ANY, UNI, BALLOT, MEET } mode;
    operation *compute;
    int operands[6]; /* a register, or the complement of a constant's index; results come first */
    int guard;       /* or SINK */
    bool negated;
    bool flushes_inputs;
    bool flushes_result;
    bool saturates;
    bool non_coherent;
    bool integral; /* a conversion rounds to a whole number */
    bool fusable;  /* no rounding was stated */
    bool polls;    /* a loop around it may be waiting for another thread */
    bool aligned;  /* every thread must wait at this very barrier */
    bool resolved; /* a branch has met its label */
    struct type type;
    struct type source;
    int rounding; /* as in fenv.h */
    enum space space;
    int elements;
    int base;
    uint64_t base_mask;
    int64_t offset;
    uint32_t target; /* an instruction, or a barrier's number */
    unsigned count;  /* a barrier's threads, or 0 for all; for a special instruction, the number in its text */
    special *perform;
    int *list; /* all of a special instruction's operands */
    struct product product;
    int line;
};

/* The addresses of one variable or allocation. */
struct window {
    enum space space;
    uint64_t start;
    uint64_t bytes;
    char *host;    /* or NULL, if each launch, block or thread has its own */
    size_t offset; /* within that */
    bool dynamic;
    uint16_t *written;        /* a bit for each byte that the launch has written, or NULL */
    size_t pointee_alignment; /* what a parameter's .ptr promises, or 0 */
};

struct kernel {
    const char *name;
    struct instruction *code;
    row *constants;
    struct window *windows; /* the parameters come first */
    int length, constant_count, window_count, parameter_count, register_count;
    uint32_t specials; /* a bit for each that it reads */
    bool has_non_coherent_loads;
    size_t parameter_bytes, shared_bytes, local_bytes;
    unsigned max_threads, required[3], max_registers;
    bool paired; /* its clusters are two blocks along y, the only kind that is known here */
};

struct program {
    struct kernel *kernels;
    int kernel_count;
    int version; /* 70 for 7.0 */
    int target;
    size_t const_bytes;
    struct piece *pieces;
};

struct launch {
    CUcontext context;
    const struct kernel *kernel;
    unsigned grid[3], block[3], dynamic_bytes;
    char *parameters;
};

struct warp {
    row *registers; /* followed by the local memory of its lanes; NULL unless it is under way */
    uint32_t pc[WARP];
    uint32_t live, at_barrier, meeting, yielded;
    int patience;
    struct running *running; /* the wgmmas that it has not waited for */
    int running_count, group_count;
    bool fenced; /* since it last committed them */
};

/* An asynchronous copy into shared memory. It lands as late as it may. */
struct copy {
    char *target;
    char bytes[16];
    const struct warp *warp; /* that must wait for it, or NULL */
    char *barrier;           /* that counts it, or NULL */
};

/* A launch in progress, at one block. */
struct run {
    struct launch launch;
    struct run *cluster; /* the runs of its cluster's blocks, by rank */
    unsigned block_index[3];
    char *shared;
    struct window *windows; /* those that it has touched */
    int window_count;
    struct warp warps[MAX_THREADS / WARP];
    row thread_index[MAX_THREADS / WARP][3];
    row *files[MAX_THREADS / WARP], *spare_files[MAX_THREADS / WARP];
    int file_count, spare_count;
    struct copy *copies;
    int copy_count;
    long failed_waits; /* since any mbarrier changed */
    CUresult result;
    jmp_buf escape;
};

/* A pc has the depth of calls, negated, above its index, so that lanes in a callee are the lowest and run first. */
#define CALL_STEP (1u << 24)
#define INDEX(pc) ((pc) & (CALL_STEP - 1))

static inline uint64_t *operand(const struct run *run, const struct warp *warp, int index) {
    return index < 0 ? run->launch.kernel->constants[~index] : warp->registers[index];
}

static inline uint64_t ones(int bits) {
    return UINT64_MAX >> (64 - bits);
}

static inline uint64_t extend(uint64_t value, struct type type) {
    uint64_t sign = (uint64_t) (type.kind == 's') << (type.bits - 1);
    return ((value & ones(type.bits)) ^ sign) - sign;
}

#define PUN(From, To, value) ((union { From from; To to; }) {value}).to
static inline float as_float(uint64_t bits) { return PUN(uint32_t, float, bits); }
static inline double as_double(uint64_t bits) { return PUN(uint64_t, double, bits); }
static inline uint32_t float_bits(float value) { return value != value ? CANONICAL_NAN : PUN(float, uint32_t, value); }
static inline uint64_t double_bits(double value) { return PUN(double, uint64_t, value); }
static inline uint32_t flush(uint32_t bits) { return bits & 0x7F800000 ? bits : bits & 0x80000000; }

/* parser.c */
CUresult parse_ptx(const char *text, int newest_version, int capability, struct program *out, char *log, size_t log_bytes);

/* tokens.c */
void *grow(void *array, int count, size_t element_bytes);
void free_program(struct program *program);

/* blocks.c */
CUresult run_kernel(const struct launch *launch);
_Noreturn void fault(struct run *run, const struct instruction *in, CUresult result, const char *format, ...)
        __attribute__((format(printf, 4, 5)));

/* warps.c */
uint32_t true_lanes(const uint64_t *predicate);
uint32_t lanes_at(const struct warp *warp, uint32_t pc);
void run_warp(struct run *run, struct warp *warp);

/* meetings.c */
void hold_meetings(struct run *run, struct warp *warp);

/* accesses.c */
void load(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask);
void store(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask);
void update(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask);
char *reach(struct run *run, struct warp *warp, const struct instruction *in, enum space space, uint64_t address, int bytes);

/* pipelines.c */
special init_barrier, arrive, test_barrier, copy_async, await_copies, arrive_after_copies, copy_tensor;
special map_address, arrive_in_cluster, multicast_tensor;

/* matrices.c */
special load_matrices, multiply, fence_products, start_product, commit_products, await_products, round_pair;

/* conversions.c */
double from_half(uint64_t bits);
uint64_t to_half(double value);

/* A lane's value of the nth operand of a special instruction. */
#define LISTED(n, lane) (operand(run, warp, in->list[n])[lane])

/* Where the 16 bytes at an address go in a tile whose lines have this width. */
static inline uint32_t swizzled(uint32_t address, int width) {
    return address ^ (address >> 7 & (width / 16 - 1)) << 4;
}

/* What the driver keeps in a CUtensorMap. Strides are in bytes. */
struct tensor_map {
    uint64_t magic, start, extents[3], strides[3];
    uint32_t box[3], width;
};

#define TENSOR_MAP_MAGIC 0x70616d726f736e65

/* What the interpreter needs of the driver. */
bool find_window(CUcontext context, uint64_t address, struct window *out);
CUresult sticky_error(CUcontext context);
