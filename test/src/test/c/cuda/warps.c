/* Runs a warp. Lanes at the same pc move together, and the lowest pc goes first so that they meet again. */
#include "ptx.h"
#include <fenv.h>

/* Lanes give way to others after this many turns of a loop, and much sooner if it polls. */
#define PATIENCE (1 << 16)
#define POLL_COST (PATIENCE / 64)

uint32_t true_lanes(const uint64_t *predicate) {
    uint64_t mask = 0;
    for (uint64_t lane = 0; lane < WARP; lane++) {
        mask |= (predicate[lane] & 1) << lane;
    }
    return mask;
}

uint32_t lanes_at(const struct warp *warp, uint32_t pc) {
    uint32_t mask = 0;
    for (uint32_t lane = 0; lane < WARP; lane++) {
        mask |= (uint32_t) (warp->pc[lane] == pc) << lane;
    }
    return mask;
}

static void move(struct warp *warp, uint32_t mask, uint32_t pc) {
    for (uint32_t lane = 0; lane < WARP; lane++) {
        warp->pc[lane] = mask >> lane & 1 ? pc : warp->pc[lane];
    }
}

static void compute_with_modifiers(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    row inputs[3];
    uint64_t *d = warp->registers[in->operands[0]];
    for (int i = 0; i < 3; i++) {
        const uint64_t *input = operand(run, warp, in->operands[i + 1]);
        for (int lane = 0; lane < WARP; lane++) {
            inputs[i][lane] = in->flushes_inputs ? flush(input[lane]) : input[lane];
        }
    }
    fesetround(in->rounding);
    in->compute(in, mask, d, inputs[0], inputs[1], inputs[2]);
    fesetround(FE_TONEAREST);
    EACH_LANE(lane, in->flushes_result ? mask : 0) {
        d[lane] = flush(d[lane]);
    }
}

/* Runs lanes until they part, wait, or reach the pc at which others stand. */
static void run_lanes(struct run *run, struct warp *warp, uint32_t lanes, uint32_t pc, uint32_t others) {
    const struct instruction *code = run->launch.kernel->code;
    while (pc < others) {
        const struct instruction *in = &code[INDEX(pc++)];
        const int *operands = in->operands;
        uint32_t mask = in->guard ? lanes & (true_lanes(warp->registers[in->guard]) ^ -in->negated) : lanes;
        if (!mask) {
            continue;
        } else if (in->polls && warp->patience > 0) {
            warp->patience -= POLL_COST;
        }
        switch (in->opcode) {
        case COMPUTE:
            if (in->flushes_inputs || in->flushes_result || (in->rounding != FE_TONEAREST && !in->integral)) {
                compute_with_modifiers(run, warp, in, mask);
            } else {
                in->compute(in, mask, warp->registers[operands[0]], operand(run, warp, operands[1]),
                        operand(run, warp, operands[2]), operand(run, warp, operands[3]));
            }
            continue;
        case LOAD: load(run, warp, in, mask); continue;
        case STORE: store(run, warp, in, mask); continue;
        case ATOMIC: update(run, warp, in, mask); continue;
        case FENCE: __sync_synchronize(); continue;
        case SPECIAL:
            if (in->perform(run, warp, in, mask)) {
                continue;
            }
            warp->yielded |= lanes;
            break;
        case ACTIVEMASK:
            EACH_LANE(lane, mask) {
                warp->registers[operands[0]][lane] = mask;
            }
            continue;
        case BRANCH: {
            uint32_t target = pc - INDEX(pc) + in->target;
            if (target < pc && --warp->patience < 0) {
                warp->yielded |= mask;
                warp->patience = PATIENCE;
            } else if (mask == lanes) {
                pc = target;
                continue;
            }
            move(warp, mask, target);
            lanes &= ~mask;
            break;
        }
        case CALL:
            EACH_LANE(lane, mask) {
                warp->registers[operands[0]][lane] = pc;
            }
            move(warp, mask, pc - INDEX(pc) - CALL_STEP + in->target);
            lanes &= ~mask;
            break;
        case RETURN:
            EACH_LANE(lane, mask) {
                warp->pc[lane] = warp->registers[operands[0]][lane];
            }
            lanes &= ~mask;
            break;
        case EXIT: warp->live &= ~mask; break;
        case BARRIER: warp->at_barrier |= mask; break;
        case WARP_SYNC: warp->meeting |= mask; break;
        case TRAP: fault(run, in, CUDA_ERROR_LAUNCH_FAILED, "thread %d traps", (int) (warp - run->warps) * WARP + __builtin_ctz(mask));
        }
        break;
    }
    move(warp, lanes, pc);
}

static uint32_t lowest_pc(const struct warp *warp, uint32_t mask) {
    uint32_t lowest = UINT32_MAX;
    for (uint32_t lane = 0; lane < WARP; lane++) {
        uint32_t pc = warp->pc[lane] | ((mask >> lane & 1) - 1);
        lowest = pc < lowest ? pc : lowest;
    }
    return lowest;
}

/* Returns when every lane has exited, is waiting, or has given way. */
void run_warp(struct run *run, struct warp *warp) {
    warp->yielded = 0;
    warp->patience = PATIENCE;
    for (uint32_t ready; (ready = warp->live & ~(warp->at_barrier | warp->meeting | warp->yielded));) {
        uint32_t pc = lowest_pc(warp, ready), lanes = lanes_at(warp, pc);
        run_lanes(run, warp, lanes & ready, pc, lowest_pc(warp, ready & ~lanes));
        hold_meetings(run, warp);
    }
}
