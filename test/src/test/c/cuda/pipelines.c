/*
 * mbarriers and asynchronous copies. A copy reads its source and spoils its target at once, and lands only when it is waited
 * for, so that a stage which is filled too soon or read too soon shows.
 */
#include "driver.h"

#define MOST_FAILED_WAITS 100000

struct mbarrier {
    int64_t bytes : 21;
    uint64_t expected : 20, pending : 20, parity : 1;
};

static void settle(struct run *run, struct mbarrier *barrier) {
    run->failed_waits = 0;
    if (barrier->pending == 0 && barrier->bytes == 0) {
        barrier->pending = barrier->expected;
        barrier->parity ^= 1;
    }
}

static struct mbarrier *barrier_at(struct run *run, struct warp *warp, const struct instruction *in, uint64_t address) {
    return (struct mbarrier *) reach(run, warp, in, SHARED, address, sizeof(struct mbarrier));
}

bool init_barrier(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        *barrier_at(run, warp, in, LISTED(0, lane)) = (struct mbarrier) {.expected = LISTED(1, lane), .pending = LISTED(1, lane)};
    }
    return true;
}

static void arrive_at(struct run *run, const struct instruction *in, struct mbarrier *barrier, int bytes) {
    if (barrier->pending == 0) {
        fault(run, in, CUDA_ERROR_ILLEGAL_INSTRUCTION, "more threads arrive at an mbarrier than it expects");
    }
    barrier->bytes += bytes;
    barrier->pending--;
    settle(run, barrier);
}

bool arrive(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        arrive_at(run, in, barrier_at(run, warp, in, LISTED(1, lane)), in->count);
    }
    return true;
}

/* The rank of an address's block is above these bits. */
#define RANK_SHIFT 28

bool map_address(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        LISTED(0, lane) = (uint32_t) LISTED(1, lane) + ((LISTED(2, lane) + 1) << RANK_SHIFT);
    }
    return true;
}

static struct run *block_of_rank(struct run *run, const struct instruction *in, uint32_t rank) {
    bool is_live = false;
    for (size_t i = 0; rank <= run->launch.kernel->paired && i < LENGTH(run->warps); i++) {
        is_live |= run->cluster[rank].warps[i].live != 0;
    }
    if (!is_live) {
        fault(run, in, CUDA_ERROR_ILLEGAL_ADDRESS, "the cluster has no block %u, or it has ended", rank);
    }
    return &run->cluster[rank];
}

bool arrive_in_cluster(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        uint32_t address = LISTED(1, lane);
        struct run *owner = block_of_rank(run, in, (address >> RANK_SHIFT) - 1);
        arrive_at(owner, in, barrier_at(owner, warp, in, address & ones(RANK_SHIFT)), 0);
    }
    return true;
}

/* Lands the copies that belong to a warp or to a barrier, and returns their bytes. */
static int land(struct run *run, const struct warp *warp, const void *barrier) {
    int kept = 0, landed = 0;
    for (struct copy *copy = run->copies; copy < run->copies + run->copy_count; copy++) {
        if (copy->warp == warp && copy->barrier == barrier) {
            memcpy(copy->target, copy->bytes, sizeof copy->bytes);
            landed += sizeof copy->bytes;
        } else {
            run->copies[kept++] = *copy;
        }
    }
    run->copy_count = kept;
    return landed;
}

bool test_barrier(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    bool passed = true;
    EACH_LANE(lane, mask) {
        struct mbarrier *barrier = barrier_at(run, warp, in, LISTED(1, lane));
        if (barrier->bytes) {
            barrier->bytes -= land(run, NULL, barrier);
            if (barrier->bytes == 0) {
                settle(run, barrier);
            }
        }
        passed &= LISTED(0, lane) = barrier->parity != (LISTED(2, lane) & 1);
    }
    if (!passed && ++run->failed_waits > MOST_FAILED_WAITS) {
        fault(run, in, CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock: no thread moves any mbarrier on");
    }
    return passed;
}

static struct copy *begin(struct run *run, struct warp *warp, const struct instruction *in, uint64_t target) {
    struct copy *copy = APPEND(run->copies, run->copy_count);
    copy->target = memset(reach(run, warp, in, SHARED, target, sizeof copy->bytes), GARBAGE, sizeof copy->bytes);
    return copy;
}

bool copy_async(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        uint64_t source = LISTED(1, lane);
        uint32_t bytes = LISTED(2, lane);
        struct copy *copy = begin(run, warp, in, LISTED(0, lane));
        copy->warp = warp;
        if (in->count != sizeof copy->bytes || bytes > in->count || source % in->count) {
            fault(run, in, CUDA_ERROR_MISALIGNED_ADDRESS, "cp.async takes %u bytes at %#lx", bytes, source);
        }
        for (uint32_t i = 0; i < bytes; i++) {
            copy->bytes[i] = *reach(run, warp, in, GLOBAL, source + i, 1);
        }
    }
    return true;
}

bool await_copies(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    land(run, warp, NULL);
    return true;
}

bool arrive_after_copies(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    land(run, warp, NULL);
    EACH_LANE(lane, mask) {
        arrive_at(run, in, barrier_at(run, warp, in, LISTED(0, lane)), 0);
    }
    return true;
}

/* The box is written line by line, and what is outside the tensor is zeros. */
static void copy_box(struct run *run, struct warp *warp, const struct instruction *in, int lane, const struct tensor_map *map) {
    uint32_t target = LISTED(0, lane), size = map->strides[0];
    int32_t x = LISTED(2, lane), y = LISTED(3, lane), z = LISTED(4, lane);
    if (map->magic != TENSOR_MAP_MAGIC || target % 128 || x * size % 16) {
        fault(run, in, CUDA_ERROR_ILLEGAL_INSTRUCTION, "the tensor map is none, or the box is misaligned");
    }
    for (uint32_t place = 0; place < map->box[1] * map->width; place += 16) {
        struct copy *copy = begin(run, warp, in, swizzled(target + place, map->width));
        copy->barrier = (char *) barrier_at(run, warp, in, LISTED(5, lane));
        uint64_t line = y + (int64_t) (place / map->width);
        for (uint32_t i = 0; i < sizeof copy->bytes; i += size) {
            uint64_t index = x + (int64_t) ((place % map->width + i) / size);
            if (index < map->extents[0] && line < map->extents[1] && (uint64_t) z < map->extents[2]) {
                uint64_t source = map->start + index * size + line * map->strides[1] + z * map->strides[2];
                memcpy(copy->bytes + i, reach(run, warp, in, GLOBAL, source, size), size);
            }
        }
    }
}

bool copy_tensor(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        struct tensor_map map;
        memcpy(&map, reach(run, warp, in, GENERIC, LISTED(1, lane), 64), sizeof map);
        copy_box(run, warp, in, lane, &map);
    }
    return true;
}

bool multicast_tensor(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(rank, in->count) {
        copy_tensor(block_of_rank(run, in, rank), warp, in, mask);
    }
    return true;
}

/* It checks the limits that cuda.h states, and takes only swizzled boxes of one plane in three dimensions. */
CUresult cuTensorMapEncodeTiled(CUtensorMap *out, CUtensorMapDataType type, cuuint32_t rank, void *start,
        const cuuint64_t *extents, const cuuint64_t *strides, const cuuint32_t *box, const cuuint32_t *steps,
        CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
        CUtensorMapFloatOOBfill fill) {
    LOCK_CONTEXT;
    REQUIRE(settings.capability >= 90 && rank == 3 && type <= CU_TENSOR_MAP_DATA_TYPE_UINT16 && !interleave && !fill, NOT_SUPPORTED);
    REQUIRE((uintptr_t) out % 64 == 0 && (uintptr_t) start % 16 == 0 && promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B, INVALID_VALUE);
    struct tensor_map map = {TENSOR_MAP_MAGIC, (uintptr_t) start, .strides = {1 << type}, .width = 16 << swizzle};
    for (int i = 0; i < 3; i++) {
        REQUIRE(extents[i] && extents[i] <= 1UL << 32 && box[i] && box[i] <= 256 && steps[i] == 1, INVALID_VALUE);
        REQUIRE(i == 0 || (strides[i - 1] % 16 == 0 && strides[i - 1] < 1UL << 40), INVALID_VALUE);
        map.extents[i] = extents[i];
        map.strides[i] = i == 0 ? map.strides[0] : strides[i - 1];
        map.box[i] = box[i];
    }
    REQUIRE(swizzle && swizzle <= CU_TENSOR_MAP_SWIZZLE_128B && box[0] << type == map.width && box[2] == 1, NOT_SUPPORTED);
    memcpy(out, &map, sizeof map);
    return CUDA_SUCCESS;
}
