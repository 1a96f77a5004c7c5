/* The tensor cores, with the fragments and descriptors of the PTX manual. A wgmma runs only when it is waited for. */
#include "ptx.h"

#define MOST_DEPTH 32

/* A wgmma, with its descriptors and the group that it was committed in. */
struct running {
    const struct instruction *in;
    uint64_t left, right;
    int group;
};

static void require_all(struct run *run, const struct instruction *in, uint32_t mask) {
    if (mask != ALL_LANES) {
        fault(run, in, CUDA_ERROR_ILLEGAL_INSTRUCTION, "only lanes %#x take part in an aligned instruction", mask);
    }
}

static int bytes_of(const struct product *product) {
    return product->factors == S8 ? 1 : 2;
}

static float decode(const struct product *product, uint32_t bits) {
    return product->factors == S8 ? (int8_t) bits : product->factors == BF16 ? as_float(bits << 16) : from_half(bits & 0xFFFF);
}

bool round_pair(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    EACH_LANE(lane, mask) {
        uint32_t word = 0;
        for (int i = 1; i <= 2; i++) {
            uint32_t bits = LISTED(i, lane);
            float value = as_float(bits);
            word = word << 16
                    | (in->product.factors == F16 ? to_half(value) : value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
        }
        LISTED(0, lane) = word;
    }
    return true;
}

/* Lanes 8m to 8m + 7 name the rows of matrix m. Each quad gets a row of it, or a column if it is transposed. */
bool load_matrices(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    require_all(run, in, mask);
    uint16_t rows[WARP][8];
    for (int lane = 0; lane < WARP; lane++) {
        memcpy(rows[lane], reach(run, warp, in, SHARED, LISTED(4, lane), sizeof *rows), sizeof *rows);
    }
    for (int m = 0; m < 4; m++) {
        for (int lane = 0; lane < WARP; lane++) {
            uint16_t (*matrix)[8] = rows + 8 * m;
            int group = lane / 4, first = lane % 4 * 2;
            LISTED(m, lane) = in->product.transposes_right ? matrix[first][group] | (uint32_t) matrix[first + 1][group] << 16
                    : matrix[group][first] | (uint32_t) matrix[group][first + 1] << 16;
        }
    }
    return true;
}

/* The element at a depth of a factor's row or column. Its words are so many operands apart. */
static float in_fragment(struct run *run, struct warp *warp, const struct instruction *in, int first, int apart, int line, int k) {
    int place = k * bytes_of(&in->product);
    return decode(&in->product, (uint32_t) LISTED(first + line / 8 + place / 16 * apart, line % 8 * 4 + place % 16 / 4) >> place % 4 * 8);
}

/* Adds to the sums of a block of 16 x 8. The products are added before the sum is rounded, which is not Java's way. */
static void accumulate(struct run *run, struct warp *warp, const struct instruction *in, int target, int source,
        float (*a)[MOST_DEPTH], float (*b)[MOST_DEPTH]) {
    for (int i = 0; i < 4; i++) {
        for (int lane = 0; lane < WARP; lane++) {
            const float *row = a[lane / 4 + i / 2 * 8], *column = b[lane % 4 * 2 + i % 2];
            uint32_t old = source < 0 ? 0 : LISTED(source + i, lane);
            double total = 0;
            for (int k = 0; k < MOST_DEPTH / bytes_of(&in->product); k++) {
                total += (double) row[k] * column[k];
            }
            LISTED(target + i, lane) = in->product.factors == S8 ? old + (int32_t) total : float_bits(as_float(old) + total);
        }
    }
}

bool multiply(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    require_all(run, in, mask);
    float a[16][MOST_DEPTH], b[8][MOST_DEPTH];
    for (int k = 0; k < MOST_DEPTH / bytes_of(&in->product); k++) {
        for (int line = 0; line < 16; line++) {
            a[line][k] = in_fragment(run, warp, in, 4, 2, line, k);
            b[line % 8][k] = in_fragment(run, warp, in, 8, 1, line % 8, k);
        }
    }
    accumulate(run, warp, in, 0, 10, a, b);
    return true;
}

/* A descriptor has only 18 bits of an address, and here each variable has a range of its own. A tile kernel has one. */
static uint64_t upper_bits(const struct run *run) {
    const struct window *window = run->launch.kernel->windows;
    while (window->space != SHARED) {
        window++;
    }
    return window->start >> 18 << 18;
}

/* The element at a depth of a row of A or a column of B, in the manual's canonical layouts. */
static float described(struct run *run, struct warp *warp, const struct instruction *in, uint64_t descriptor, bool transposed,
        int line, int k) {
    uint32_t start = (descriptor & 0x3FFF) << 4, leading = (descriptor >> 16 & 0x3FFF) << 4, stride = (descriptor >> 32 & 0x3FFF) << 4;
    int width = 256 >> (descriptor >> 62), bytes = bytes_of(&in->product);
    if (width == 256 || descriptor & 0x3FFFC000C000C000) {
        fault(run, in, CUDA_ERROR_NOT_SUPPORTED, "the descriptor %#lx has no swizzle, a base offset or stray bits", descriptor);
    }
    uint32_t offset = transposed ? line * bytes / width * leading + line * bytes % width + k / 8 * stride + k % 8 * width
            : line / 8 * stride + line % 8 * width + k * bytes;
    uint16_t bits = 0;
    memcpy(&bits, reach(run, warp, in, SHARED, upper_bits(run) | swizzled(start + offset, width), bytes), bytes);
    return decode(&in->product, bits);
}

/* Each warp of a warpgroup has the next 16 rows. */
static void finish(struct run *run, struct warp *warp, const struct running *work) {
    const struct instruction *in = work->in;
    const struct product *product = &in->product;
    int depth = MOST_DEPTH / bytes_of(product), first_row = (warp - run->warps) % 4 * 16;
    float a[16][MOST_DEPTH], b[8][MOST_DEPTH];
    for (int i = 0; i < 16 * depth; i++) {
        a[i / depth][i % depth] = product->left_in_registers ? in_fragment(run, warp, in, product->columns / 2, 2, i / depth, i % depth)
                : described(run, warp, in, work->left, product->transposes_left, first_row + i / depth, i % depth);
    }
    for (int block = 0; block < product->columns / 8; block++) {
        for (int i = 0; i < 8 * depth; i++) {
            b[i / depth][i % depth] = described(run, warp, in, work->right, product->transposes_right, 8 * block + i / depth, i % depth);
        }
        accumulate(run, warp, in, 4 * block, product->accumulates ? 4 * block : -1, a, b);
    }
}

bool fence_products(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    require_all(run, in, mask);
    return warp->fenced = true;
}

bool start_product(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    require_all(run, in, mask);
    if (!warp->fenced) {
        fault(run, in, CUDA_ERROR_ILLEGAL_INSTRUCTION, "no wgmma.fence comes before this group");
    }
    int left = in->product.columns / 2, right = left + (in->product.left_in_registers ? 4 : 1);
    *APPEND(warp->running, warp->running_count) = (struct running) {in, LISTED(left, 0), LISTED(right, 0), warp->group_count};
    return true;
}

bool commit_products(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    require_all(run, in, mask);
    warp->group_count++;
    warp->fenced = false;
    return true;
}

bool await_products(struct run *run, struct warp *warp, const struct instruction *in, uint32_t mask) {
    require_all(run, in, mask);
    int done = 0;
    for (; done < warp->running_count && warp->running[done].group < warp->group_count - (int) in->count; done++) {
        finish(run, warp, &warp->running[done]);
    }
    warp->running_count -= done;
    if (done) {
        memmove(warp->running, warp->running + done, warp->running_count * sizeof *warp->running);
    }
    return true;
}
