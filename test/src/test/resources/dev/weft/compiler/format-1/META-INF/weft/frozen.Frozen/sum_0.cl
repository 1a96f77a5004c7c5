// Frozen_sum, compiled by Weft. Edit the Java, not this.

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    long size[3];
    long group_size[3];
    long fault_slot;
    long print_capacity;
} weft_launch;

// The axes that a launch lacks are constants, so their arithmetic folds away.
#define weft_range_size(axis) (axis < WEFT_RANK ? launch.size[axis] : 1L)
#define weft_group_size(axis) (axis < WEFT_RANK ? (int) launch.group_size[axis] : 1)
#define weft_group_count(axis) (axis < WEFT_RANK ? (long) get_num_groups(axis) : 1L)
#define weft_group_id(axis) (axis < WEFT_RANK ? (long) get_group_id(axis) : 0L)
#define weft_local_id(axis) (axis < WEFT_RANK ? (int) get_local_id(axis) : 0)

#if defined(WEFT_SUB_GROUPS_INTEL) && defined(WEFT_SUB_GROUP_SIZE)
#define weft_required_sub_group_size __attribute__((intel_reqd_sub_group_size(WEFT_SUB_GROUP_SIZE)))
#else
#define weft_required_sub_group_size
#endif

// Unless the sum is hidden from it, NVIDIA's compiler adds the offset again at every access.
#if defined(WEFT_NVIDIA)
#define weft_advance(array, offset) array += offset; asm("" : "+l"(array))
#else
#define weft_advance(array, offset) array += offset
#endif

#define weft_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// PoCL 5 threads jumps through barriers on a flag that it can see into, then crashes on the control flow that it made.
// The cost is a load from the stack between barriers.
#if defined(POCL_DEVICE_ADDRESS_BITS)
typedef volatile bool weft_flag;
#else
typedef bool weft_flag;
#endif

// The first item to fault claims the launch's record.
static void weft_report(__global long *record, int site, long item, long value, long limit)
{
    if (atomic_cmpxchg((__global int *) record, 0, site + 1) == 0) {
        record[1] = item;
        record[2] = value;
        record[3] = limit;
    }
}
#define weft_fault(site, item, value, limit) weft_report(faults + 4 * launch.fault_slot, site, item, value, limit)

// Room for some words, or null. Once the buffer is full its count is left alone, so that it cannot wrap.
static __global long *weft_print_entry(__global long *prints, long capacity, int words)
{
    __global int *count = (__global int *) prints;
    if (atomic_or(count, 0) > capacity) return 0;
    long start = atomic_add(count, words);
    if (start + words <= capacity) return prints + 1 + start;
    if (start < capacity) prints[1 + start] = 0;
    return 0;
}

// The lane is masked because an item that has faulted may name any.
#if defined(WEFT_NVIDIA)
#define weft_sub_group_size() 32
#define weft_sub_group_barrier() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
static int weft_shuffle_int(int value, int lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(lane));
    return value;
}
#elif defined(WEFT_SUB_GROUPS_INTEL) || defined(WEFT_SUB_GROUPS_KHR)
#if defined(WEFT_SUB_GROUPS_INTEL) && defined(WEFT_SUB_GROUP_SIZE)
#define weft_sub_group_size() WEFT_SUB_GROUP_SIZE
#else
#define weft_sub_group_size() ((int) get_max_sub_group_size())
#endif
#define weft_sub_group_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#if defined(WEFT_SUB_GROUPS_INTEL)
#define weft_shuffle_int(value, lane) intel_sub_group_shuffle((int) (value), (uint) ((lane) & (weft_sub_group_size() - 1)))
#else
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define weft_shuffle_int(value, lane) sub_group_shuffle((int) (value), (uint) ((lane) & (weft_sub_group_size() - 1)))
#endif
#else
#define weft_sub_group_size() 1
#define weft_sub_group_barrier()
#define weft_shuffle_int(value, lane) ((int) (value))
#endif

#define weft_or_global_int atomic_or

#define weft_compare_and_exchange_global_int atomic_cmpxchg

// A read that is never cached. Only an atomic one is sure to be, but on NVIDIA a volatile one is too.
#if defined(WEFT_NVIDIA)
#define weft_peek_global_int(place) (*(volatile __global int *) (place))
#else
#define weft_peek_global_int(place) weft_or_global_int(place, (int) 0)
#endif

static float weft_add_global_float(__global float *place, float value)
{
    // Hardware adds flush subnormal numbers to zero, which changes nothing beside a value this large.
#if defined(WEFT_NVIDIA)
    if (fabs(value) >= 0x1p-100f) {
        asm volatile("atom.global.add.f32 %0, [%1], %0;" : "+f"(value) : "l"(place) : "memory");
        return value;
    }
#endif
#if defined(__opencl_c_ext_fp32_global_atomic_add) && defined(__opencl_c_atomic_scope_device)
    if (fabs(value) >= 0x1p-100f) {
        return atomic_fetch_add_explicit((volatile __global atomic_float *) place, value, memory_order_relaxed, memory_scope_device);
    }
#endif
    int seen = weft_peek_global_int((__global int *) place);
    while (true) {
        float old = as_float(seen);
        int wanted = as_int(old + value);
        int found = wanted == seen ? seen : weft_compare_and_exchange_global_int((__global int *) place, seen, wanted);
        if (found == seen) return old;
        seen = found;
    }
}

static long Item_index(weft_launch launch)
{
    int local_x = weft_group_size(0) == 1 ? 0 : weft_group_size(1) * weft_group_size(2) == 1 ? weft_local_id(0) : weft_local_id(0) % weft_group_size(0);
    long item_x = weft_group_id(0) * (long) weft_group_size(0) + (long) local_x;
    int local_y = weft_group_size(1) == 1 ? 0 : weft_group_size(2) == 1 ? weft_local_id(0) / weft_group_size(0) : weft_local_id(0) / weft_group_size(0) % weft_group_size(1);
    long item_y = weft_group_id(1) * (long) weft_group_size(1) + (long) local_y;
    int local_z = weft_group_size(2) == 1 ? 0 : weft_local_id(0) / weft_group_size(0) / weft_group_size(1);
    long item_z = weft_group_id(2) * (long) weft_group_size(2) + (long) local_z;
    bool in_range = item_x < weft_range_size(0) && item_y < weft_range_size(1) && item_z < weft_range_size(2);
    long range_size = weft_range_size(0) * weft_range_size(1) * weft_range_size(2);
    long group_index = weft_group_id(0) + weft_group_count(0) * (weft_group_id(1) + weft_group_count(1) * weft_group_id(2));
    int group_size = weft_group_size(0) * weft_group_size(1) * weft_group_size(2);
    long item_index = weft_range_size(1) * weft_range_size(2) * (long) (weft_group_size(1) * weft_group_size(2)) == 1L || in_range ? item_x + weft_range_size(0) * (item_y + weft_range_size(1) * item_z) : range_size + (group_index * (long) group_size + (long) weft_local_id(0));
    return item_index;
}

static int IntegerMethods_sum(int a, int b)
{
    return (int) ((uint) a + b);
}

__kernel weft_required_sub_group_size
void Frozen_sum(
        float scale,
        __global int *in, long in_offset, long in_span, long in_extent0, long in_extent1, long in_stride0, long in_stride1,
        __global float *total, long total_offset, long total_length,
        __local uint4 *reduceInt_shared_storage,
        weft_launch launch,
        __global long *faults,
        __global long *prints)
{
    __local int *reduceInt_shared = (__local int *) reduceInt_shared_storage;
    __local int reduceInt_shared_2[1] __attribute__((aligned(16)));
    weft_advance(in, in_offset);
    weft_advance(total, total_offset);
    // Frozen.java:9
    int local_x = weft_group_size(0) == 1 ? 0 : weft_group_size(1) * weft_group_size(2) == 1 ? weft_local_id(0) : weft_local_id(0) % weft_group_size(0);
    long item_x = weft_group_id(0) * (long) weft_group_size(0) + (long) local_x;
    int local_y = weft_group_size(1) == 1 ? 0 : weft_group_size(2) == 1 ? weft_local_id(0) / weft_group_size(0) : weft_local_id(0) / weft_group_size(0) % weft_group_size(1);
    long item_y = weft_group_id(1) * (long) weft_group_size(1) + (long) local_y;
    int local_z = weft_group_size(2) == 1 ? 0 : weft_local_id(0) / weft_group_size(0) / weft_group_size(1);
    long item_z = weft_group_id(2) * (long) weft_group_size(2) + (long) local_z;
    bool in_range = item_x < weft_range_size(0) && item_y < weft_range_size(1) && item_z < weft_range_size(2);
    long range_size = weft_range_size(0) * weft_range_size(1) * weft_range_size(2);
    long group_index = weft_group_id(0) + weft_group_count(0) * (weft_group_id(1) + weft_group_count(1) * weft_group_id(2));
    int group_size = weft_group_size(0) * weft_group_size(1) * weft_group_size(2);
    long item_index = weft_range_size(1) * weft_range_size(2) * (long) (weft_group_size(1) * weft_group_size(2)) == 1L || in_range ? item_x + weft_range_size(0) * (item_y + weft_range_size(1) * item_z) : range_size + (group_index * (long) group_size + (long) weft_local_id(0));
    int sub_group_index = weft_local_id(0) / weft_sub_group_size();
    int lane = weft_local_id(0) & (weft_sub_group_size() - 1);
    int sub_group_count = (group_size + (weft_sub_group_size() - 1)) / weft_sub_group_size();
    // Frozen.java:10
    weft_flag ok = true;
    int lanes = 0;
    int partial = 0;
    int chosen = 0;
    if (in_range) {
        if ((ulong) item_index >= in_extent0) {
            weft_fault(0, Item_index(launch), item_index, in_extent0);
            ok = false;
            goto skip;
        }
        if ((ulong) 1L >= in_extent1) {
            weft_fault(0, Item_index(launch), 1L, in_extent1);
            ok = false;
            goto skip;
        }
        chosen = in[item_index * in_stride0 + in_stride1];
    } else {
        chosen = 0;
    }
    int value = chosen;
    // Frozen.java:11
    lanes = (group_size & (weft_sub_group_size() - 1)) == 0 ? weft_sub_group_size() : min(weft_sub_group_size(), group_size - sub_group_index * weft_sub_group_size());
    partial = value;
    skip:;
    for (int step = 1; step < weft_sub_group_size(); step = step * 2) {
        int from = 0;
        if (ok) {
            from = lane + step;
        }
        int other = weft_shuffle_int(partial, from < lanes ? from : lane);
        if (ok) {
            if (from < lanes) {
                partial = IntegerMethods_sum(partial, other);
            }
        }
    }
    int partial_2 = 0;
    if (ok) {
        partial_2 = partial;
        if (lane == 0) {
            reduceInt_shared[sub_group_index] = partial_2;
        }
    }
    weft_barrier();
    if (ok) {
        if (weft_local_id(0) == 0) {
            int total_2 = partial_2;
            for (int i = 1; i < sub_group_count; i++) {
                total_2 = IntegerMethods_sum(total_2, reduceInt_shared[i]);
            }
            reduceInt_shared_2[0] = total_2;
        }
    }
    weft_barrier();
    if (ok) {
        int sum = reduceInt_shared_2[0];
        // Frozen.java:12
        if (weft_local_id(0) == 0) {
            // Frozen.java:13
            if ((ulong) 0L >= total_length) {
                weft_fault(1, Item_index(launch), 0L, total_length);
                ok = false;
                goto skip_2;
            }
            weft_add_global_float(&total[0L], scale * (float) sum);
        }
        // Frozen.java:15
        if (sum < 0) {
            // Frozen.java:16
            __global long *entry = weft_print_entry(prints, launch.print_capacity, 3);
            if (entry) {
                entry[0] = 1L;
                entry[1] = item_index;
                entry[2] = (long) sum;
            }
        }
        skip_2:;
    }
}
