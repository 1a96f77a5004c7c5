/* shfl.sync, vote.sync and bar.warp.sync. The members of one may be at different instructions of the same kind. */
#include "ptx.h"

/* Runs the statement for each instruction `in` that some of the lanes wait at, with those lanes as `part`. */
#define EACH_PART(lanes, ...) \
    for (uint32_t left = (lanes), part; left; left &= ~part) { \
        const struct instruction *in = awaited(run, warp, left); \
        part = left & lanes_at(warp, warp->pc[__builtin_ctz(left)]); \
        __VA_ARGS__ \
    }
#define OPERAND(i) operand(run, warp, in->operands[i])

/* Returns what the first of the lanes waits at. Its pc is already past that. */
static const struct instruction *awaited(struct run *run, struct warp *warp, uint32_t lanes) {
    return &run->launch.kernel->code[INDEX(warp->pc[__builtin_ctz(lanes)]) - 1];
}

/* Returns -1 if the source is out of range. */
static int source_lane(int mode, int lane, uint32_t b, uint32_t c) {
    int step = b & 31, segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
    int source = mode == UP ? lane - step : mode == DOWN ? lane + step : mode == BFLY ? lane ^ step : first | (step & ~segment);
    return (mode == UP ? source >= bound : source <= bound) ? source : -1;
}

/* A lane that is not a member offers garbage. */
static void shuffle(struct run *run, struct warp *warp, uint32_t members, int mode) {
    uint32_t offered[WARP];
    memset(offered, GARBAGE, sizeof offered);
    EACH_PART(members,
        const uint64_t *a = OPERAND(1);
        for (int lane = 0; lane < WARP; lane++) {
            offered[lane] = part >> lane & 1 ? a[lane] : offered[lane];
        }
    )
    EACH_PART(members,
        uint64_t *d = OPERAND(0), *b = OPERAND(2), *c = OPERAND(3), *in_range = OPERAND(5);
        int sources[WARP];
        for (int lane = 0; lane < WARP; lane++) {
            sources[lane] = source_lane(mode, lane, b[lane], c[lane]);
        }
        EACH_LANE(lane, part) {
            in_range[lane] = sources[lane] >= 0;
            d[lane] = offered[sources[lane] >= 0 ? sources[lane] : (int) lane];
        }
    )
}

static void vote(struct run *run, struct warp *warp, uint32_t members, int mode) {
    uint32_t votes = 0;
    EACH_PART(members, votes |= part & (true_lanes(OPERAND(1)) ^ true_lanes(OPERAND(2)));)
    uint32_t verdict = mode == BALLOT ? votes : mode == ANY ? votes != 0 : votes == members || (mode == UNI && !votes);
    EACH_PART(members,
        EACH_LANE(lane, part) {
            OPERAND(0)[lane] = verdict;
        }
    )
}

/* Lets go of each set of lanes whose members have all arrived or exited. */
void hold_meetings(struct run *run, struct warp *warp) {
    for (uint32_t open = warp->meeting, arrived; open; open &= ~arrived) {
        const struct instruction *first = awaited(run, warp, open);
        uint32_t members = operand(run, warp, first->operands[4])[__builtin_ctz(open)];
        arrived = 0;
        EACH_PART(open,
            const uint64_t *masks = OPERAND(4);
            uint32_t agreeing = 0;
            for (uint32_t lane = 0; lane < WARP; lane++) {
                agreeing |= (uint32_t) ((uint32_t) masks[lane] == members) << lane;
            }
            arrived |= in->mode == first->mode ? part & agreeing : 0;
        )
        if (arrived & ~members) {
            fault(run, first, CUDA_ERROR_ILLEGAL_INSTRUCTION, "lane %d is not in its own member mask, %#x",
                    __builtin_ctz(arrived & ~members), members);
        } else if (arrived == (members & warp->live)) {
            if (first->mode != MEET) {
                (first->mode <= BFLY ? shuffle : vote)(run, warp, arrived, first->mode);
            }
            warp->meeting &= ~arrived;
        }
    }
}
