#define GROUP 256

#ifdef NVIDIA

float warp_sum(float value) {
    #pragma unroll
    for (int mask = 16; mask > 0; mask /= 2) {
        float other;
        __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=f"(other) : "f"(value), "r"(mask));
        value += other;
    }
    return value;
}

// The result is the first item's.
float group_sum(float value, local float *scratch) {
    int item = get_local_id(0);
    value = warp_sum(value);
    if (item % 32 == 0) {
        scratch[item / 32] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return item < 32 ? warp_sum(item < GROUP / 32 ? scratch[item] : 0.0f) : 0.0f;
}

void add_atomically(global float *total, float value) {
    __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(total), "f"(value) : "memory");
}

#else

float group_sum(float value, local float *scratch) {
    int item = get_local_id(0);
    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        if (item < stride) {
            scratch[item] += scratch[item + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return scratch[0];
}

void add_atomically(global float *total, float value) {
    volatile global int *bits = (volatile global int *) total;
    int old;
    do {
        old = *bits;
    } while (atomic_cmpxchg(bits, old, as_int(as_float(old) + value)) != old);
}

#endif

// n counts vectors.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum(int n, global const float4 *restrict x, global float *restrict total) {
    local float scratch[GROUP];
    float mine = 0.0f;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        float4 v = x[i];
        mine += (v.x + v.y) + (v.z + v.w);
    }
    float partial = group_sum(mine, scratch);
    if (get_local_id(0) == 0) {
        add_atomically(total, partial);
    }
}
