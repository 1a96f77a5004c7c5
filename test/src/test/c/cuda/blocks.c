/* Runs the blocks of a launch in order. Each warp gets as far ahead as it can, so that a missing barrier shows. */
#include "ptx.h"
#include <stdarg.h>

void fault(struct run *run, const struct instruction *in, CUresult result, const char *format, ...) {
    char what[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    fprintf(stderr, "The CUDA test driver stopped kernel %s at PTX line %d, in block (%u, %u, %u): %s\n",
            run->launch.kernel->name, in->line, run->block_index[0], run->block_index[1], run->block_index[2], what);
    run->cluster->result = result;
    longjmp(run->cluster->escape, 1);
}

/* A warp takes over the registers of one that has finished, if any has: they are in the cache, and as good as garbage. */
static void start_warp(struct run *run, struct warp *warp) {
    const struct launch *launch = &run->launch;
    const struct kernel *kernel = launch->kernel;
    size_t register_bytes = kernel->register_count * sizeof(row), local_bytes = WARP * kernel->local_bytes;
    if (run->spare_count) {
        warp->registers = run->spare_files[--run->spare_count];
    } else {
        warp->registers = run->files[run->file_count++] = aligned_alloc(64, register_bytes + local_bytes);
        memset(warp->registers, GARBAGE, register_bytes);
    }
    memset(warp->registers + kernel->register_count, GARBAGE, local_bytes);
    EACH_LANE(special, kernel->specials & ~1) {
        uint64_t *lanes = warp->registers[special];
        if (special < NTID) {
            memcpy(lanes, run->thread_index[warp - run->warps][special - TID], sizeof(row));
            continue;
        }
        uint64_t value = special < CTAID ? launch->block[special - NTID] : special < NCTAID ? run->block_index[special - CTAID]
                : special < LANEID ? launch->grid[special - NCTAID] : launch->dynamic_bytes;
        for (uint64_t lane = 0; lane < WARP; lane++) {
            lanes[lane] = special == LANEID ? lane : value;
        }
    }
}

/* Opens each barrier that names a number of threads, once so many wait at it. */
static void open_counted_barriers(struct run *run, int warp_count) {
    unsigned waiting[16] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (struct warp *warp = run->warps; warp < run->warps + warp_count; warp++) {
            if (warp->at_barrier == ALL_LANES) {
                const struct instruction *in = &run->launch.kernel->code[INDEX(warp->pc[0]) - 1];
                waiting[in->target] += pass == 0 ? WARP : 0;
                warp->at_barrier = pass == 1 && in->count && waiting[in->target] == in->count ? 0 : ALL_LANES;
            }
        }
    }
}

/* Called when no thread can move. Returns false if that is because all have exited. */
static bool open_barrier(struct run *run, int warp_count) {
    const struct instruction *first = NULL;
    for (struct warp *warp = run->warps; warp < run->warps + warp_count; warp++) {
        uint32_t waiting = warp->meeting ?: warp->live;
        bool together = waiting && !(waiting & ~lanes_at(warp, warp->pc[__builtin_ctz(waiting)]));
        EACH_LANE(lane, together ? waiting & -waiting : waiting) {
            const struct instruction *in = &run->launch.kernel->code[INDEX(warp->pc[lane]) - 1];
            first = first ?: in;
            if (warp->meeting) {
                fault(run, in, CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock: lanes %#x wait for others that never come", warp->meeting);
            } else if (in->count) {
                fault(run, in, CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock: not %u threads come to this barrier", in->count);
            } else if (in != first && (in->target != first->target || in->aligned || first->aligned)) {
                fault(run, in, CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock: other threads wait at the barrier on line %d", first->line);
            }
        }
        warp->at_barrier = 0;
    }
    return first;
}

static void start_block(struct run *run, int threads, size_t shared_bytes) {
    memset(run->shared, GARBAGE, shared_bytes);
    for (int i = 0; i * WARP < threads; i++) {
        free(run->warps[i].running);
        run->warps[i] = (struct warp) {.live = threads - i * WARP >= WARP ? ALL_LANES : ones(threads % WARP)};
        for (int lane = 0; lane < WARP; lane++) {
            run->warps[i].pc[lane] = -CALL_STEP;
        }
    }
}

/* Gives each warp a turn, and returns whether any could move. */
static bool advance_block(struct run *run, int warp_count, bool backwards) {
    bool moved = false;
    open_counted_barriers(run, warp_count);
    for (int i = 0; i < warp_count; i++) {
        struct warp *warp = &run->warps[backwards ? warp_count - 1 - i : i];
        if (warp->live & ~(warp->at_barrier | warp->meeting)) {
            if (!warp->registers) {
                start_warp(run, warp);
            }
            run_warp(run, warp);
            if (!warp->live) {
                run->spare_files[run->spare_count++] = warp->registers;
            }
            moved = true;
        }
    }
    return moved;
}

#define EACH_BLOCK(run) for (struct run *run = runs; run <= runs + runs->launch.kernel->paired; run++)

static void run_cluster(struct run *runs, int threads, bool backwards) {
    int warp_count = ROUND_UP(threads, WARP) / WARP;
    for (bool moved = true; moved && !(runs->result = sticky_error(runs->launch.context));) {
        moved = false;
        EACH_BLOCK(run) {
            moved |= advance_block(run, warp_count, backwards);
        }
        if (!moved) {
            EACH_BLOCK(run) {
                moved |= open_barrier(run, warp_count);
            }
        }
    }
    EACH_BLOCK(run) {
        if (run->copy_count && !runs->result) {
            fault(run, run->launch.kernel->code, CUDA_ERROR_ILLEGAL_ADDRESS, "the block ends while a copy into it is under way");
        }
    }
}

static void run_grid(struct run *runs, size_t shared_bytes) {
    const unsigned *block = runs->launch.block, *grid = runs->launch.grid;
    unsigned threads = block[0] * block[1] * block[2], count = 0;
    EACH_BLOCK(run) {
        for (unsigned i = 0; i < threads; i++) {
            row *thread_index = run->thread_index[i / WARP];
            thread_index[0][i % WARP] = i % block[0];
            thread_index[1][i % WARP] = i / block[0] % block[1];
            thread_index[2][i % WARP] = i / block[0] / block[1];
        }
    }
    for (unsigned z = 0; z < grid[2] && !runs->result; z++) {
        for (unsigned y = 0; y < grid[1] && !runs->result; y += 1 + runs->launch.kernel->paired) {
            for (unsigned x = 0; x < grid[0] && !runs->result; x++) {
                EACH_BLOCK(run) {
                    memcpy(run->block_index, (unsigned[]) {x, y + (run - runs), z}, sizeof run->block_index);
                    start_block(run, threads, shared_bytes);
                }
                run_cluster(runs, threads, count++ % 2 == 0);
            }
        }
    }
}

/* The assembler may widen accesses on the strength of .ptr .align. */
static void check_pointers(struct run *run) {
    const struct kernel *kernel = run->launch.kernel;
    for (int i = 0; i < kernel->parameter_count; i++) {
        size_t alignment = kernel->windows[i].pointee_alignment;
        if (alignment && *(uint32_t *) (run->launch.parameters + kernel->windows[i].offset) % alignment) {
            fault(run, kernel->code, CUDA_ERROR_MISALIGNED_ADDRESS, "argument %d is not aligned to %zu bytes", i, alignment);
        }
    }
}

static void free_run(struct run *run) {
    for (int i = 0; i < run->file_count; i++) {
        free(run->files[i]);
    }
    for (int i = 0; i < run->window_count; i++) {
        free(run->windows[i].written);
    }
    for (size_t i = 0; i < LENGTH(run->warps); i++) {
        free(run->warps[i].running);
    }
    free(run->copies);
    free(run->windows);
    free(run->shared);
}

CUresult run_kernel(const struct launch *launch) {
    size_t shared_bytes = ROUND_UP(launch->kernel->shared_bytes, 16) + launch->dynamic_bytes;
    struct run *runs = calloc(1 + launch->kernel->paired, sizeof *runs);
    runs->launch = *launch;
    EACH_BLOCK(run) {
        run->launch = *launch;
        run->cluster = runs;
        run->shared = malloc(shared_bytes + 1);
    }
    if (setjmp(runs->escape) == 0) {
        check_pointers(runs);
        run_grid(runs, shared_bytes);
    }
    CUresult result = runs->result;
    EACH_BLOCK(run) {
        free_run(run);
    }
    free(runs);
    return result;
}
