/* Loads, stores and atomics, each checked against the one variable or allocation that it falls in. */
#include "ptx.h"

static const char *const space_names[] = {"global", "shared", "local", "const", "param", "generic"};

/* Where a range of addresses lies in the host's memory. */
struct view {
    uint64_t start, bytes;
    char *host;
    size_t lane_stride;
    enum space space;
    uint16_t *written; /* or NULL, if this access has no need of it */
};

static struct window *find(struct run *run, enum space space, uint64_t address) {
    const struct kernel *kernel = run->launch.kernel;
    for (struct window *window = run->windows; window < run->windows + run->window_count; window++) {
        if (window->space == space && address - window->start < window->bytes) {
            return window;
        }
    }
    struct window found = {0};
    for (int i = 0; i < kernel->window_count && !found.bytes; i++) {
        const struct window *variable = &kernel->windows[i];
        uint64_t bytes = variable->dynamic ? run->launch.dynamic_bytes : variable->bytes;
        if (variable->space == space && address - variable->start < bytes) {
            found = *variable;
            found.bytes = bytes;
            found.offset = variable->dynamic ? ROUND_UP(kernel->shared_bytes, 16) : variable->offset;
        }
    }
    if (!found.bytes && (space != GLOBAL || !find_window(run->launch.context, address, &found))) {
        return NULL;
    }
    *APPEND(run->windows, run->window_count) = found;
    return &run->windows[run->window_count - 1];
}

static struct view look_up(struct run *run, struct warp *warp, const struct instruction *in, int lane, uint64_t address) {
    const struct kernel *kernel = run->launch.kernel;
    unsigned bytes = in->elements * in->type.bits / 8;
    enum space space = in->space == GENERIC ? address >> SPACE_SHIFT : in->space;
    uint64_t tag = in->space == GENERIC ? (uint64_t) space << SPACE_SHIFT : 0;
    struct window *window = find(run, space, address - tag);
    bool allowed = in->opcode == LOAD || space <= (in->opcode == STORE ? LOCAL : SHARED);
    bool misaligned = address & (bytes - 1);
    if (misaligned || !allowed || !window || address - tag - window->start + bytes > window->bytes) {
        fault(run, in, misaligned ? CUDA_ERROR_MISALIGNED_ADDRESS : CUDA_ERROR_ILLEGAL_ADDRESS,
                "thread %d %s %u bytes at the %s %s address %#lx", (int) (warp - run->warps) * WARP + lane,
                in->opcode == LOAD ? "reads" : "writes", bytes, misaligned ? "misaligned" : "illegal",
                space_names[in->space], address);
    }
    if (kernel->has_non_coherent_loads && space == GLOBAL && in->opcode != LOAD && !window->written) {
        window->written = calloc(window->bytes / 16 + 1, sizeof *window->written);
    }
    char *host = window->host ?: space == SHARED ? run->shared : space == PARAM ? run->launch.parameters
            : (char *) warp->registers[kernel->register_count];
    return (struct view) {window->start + tag, window->bytes - bytes + 1, host + window->offset,
            space == LOCAL ? kernel->local_bytes : 0, space, in->opcode != LOAD || in->non_coherent ? window->written : NULL};
}

/* For the other instructions: so many bytes, which must be aligned to their number. */
char *reach(struct run *run, struct warp *warp, const struct instruction *in, enum space space, uint64_t address, int bytes) {
    struct instruction access = {.opcode = LOAD, .space = space, .elements = bytes, .type = {'b', 8}, .line = in->line};
    address &= space == SHARED ? UINT32_MAX : UINT64_MAX;
    struct view view = look_up(run, warp, &access, 0, address);
    return view.host + (address - view.start);
}

/* The cache behind ld.global.nc does not see the kernel's own writes. */
static void track_writes(struct run *run, const struct instruction *in, uint16_t *written, uint64_t offset, int bytes) {
    uint16_t bits = ones(bytes) << offset % 16;
    if (in->opcode != LOAD) {
        written[offset / 16] |= bits;
    } else if (written[offset / 16] & bits) {
        fault(run, in, CUDA_ERROR_ILLEGAL_ADDRESS, "ld.global.nc reads what this launch has written");
    }
}

/* Runs the statement for each lane, with `at` pointing to what the lane addresses. */
#define EACH_ADDRESS(...) do { \
        const uint64_t *base = operand(run, warp, in->base); \
        const uint64_t offset = in->offset, base_mask = in->base_mask, low = in->elements * in->type.bits / 8 - 1; \
        struct view view = {0}; \
        EACH_LANE(lane, mask) { \
            uint64_t address = (base[lane] + offset) & base_mask; \
            if (__builtin_expect(address - view.start >= view.bytes || (address & low), 0)) { \
                view = look_up(run, warp, in, lane, address); \
            } \
            if (view.written) { \
                track_writes(run, in, view.written, address - view.start, low + 1); \
            } \
            char *at = view.host + (address - view.start) + lane * view.lane_stride; \
            __VA_ARGS__; \
        } \
    } while (0)

static inline uint64_t read_bits(const char *at, int bits) {
    return bits == 32 ? *(volatile uint32_t *) at : bits == 64 ? *(volatile uint64_t *) at
            : bits == 16 ? *(volatile uint16_t *) at : *(volatile uint8_t *) at;
}

static inline void write_bits(char *at, int bits, uint64_t value) {
    switch (bits) {
    case 32: *(volatile uint32_t *) at = value; break;
    case 64: *(volatile uint64_t *) at = value; break;
    case 16: *(volatile uint16_t *) at = value; break;
    default: *(volatile uint8_t *) at = value;
    }
}

void load(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    const struct type type = in->type;
    uint64_t *d = warp->registers[in->operands[0]];
    if (in->elements > 1) {
        EACH_ADDRESS(for (int i = 0; i < in->elements; i++) {
            warp->registers[in->operands[i]][lane] = extend(read_bits(at + i * type.bits / 8, type.bits), type);
        });
    } else if (in->base < 0 && in->space != LOCAL && mask == ALL_LANES) {
        uint64_t value = 0;
        mask = 1;
        EACH_ADDRESS(value = extend(read_bits(at, type.bits), type));
        for (int lane = 0; lane < WARP; lane++) {
            d[lane] = value;
        }
    } else {
        EACH_ADDRESS(d[lane] = extend(read_bits(at, type.bits), type));
    }
}

void store(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    const int bits = in->type.bits;
    const uint64_t *a = operand(run, warp, in->operands[0]);
    if (in->elements > 1) {
        EACH_ADDRESS(for (int i = 0; i < in->elements; i++) {
            write_bits(at + i * bits / 8, bits, operand(run, warp, in->operands[i])[lane]);
        });
    } else {
        EACH_ADDRESS(write_bits(at, bits, a[lane]));
    }
}

static uint64_t combine(const struct instruction *in, enum space space, uint64_t old, uint64_t b, uint64_t c) {
    struct type type = in->type;
    if (type.kind == 'f') {
        return type.bits == 64 ? double_bits(as_double(old) + as_double(b))
                : space == SHARED ? float_bits(as_float(old) + as_float(b))
                : flush(float_bits(as_float(flush(old)) + as_float(flush(b))));
    }
    old = extend(old, type);
    b = extend(b, type);
    bool less = type.kind == 's' ? (int64_t) old < (int64_t) b : old < b;
    switch (in->mode) {
    case ADD: return old + b;
    case MIN: return less ? old : b;
    case MAX: return less ? b : old;
    case AND: return old & b;
    case OR: return old | b;
    case XOR: return old ^ b;
    case CAS: return old == b ? c : old;
    default: return b;
    }
}

/* Another stream's kernel, or the host, may be at the same address. */
void update(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    const uint64_t *b = operand(run, warp, in->operands[1]), *c = operand(run, warp, in->operands[2]);
    EACH_ADDRESS(
        uint64_t old, new;
        do {
            old = read_bits(at, in->type.bits);
            new = combine(in, view.space, old, b[lane], c[lane]);
        } while (in->type.bits == 32 ? !__sync_bool_compare_and_swap((uint32_t *) at, old, new)
                : !__sync_bool_compare_and_swap((uint64_t *) at, old, new));
        warp->registers[in->operands[0]][lane] = old
    );
}
