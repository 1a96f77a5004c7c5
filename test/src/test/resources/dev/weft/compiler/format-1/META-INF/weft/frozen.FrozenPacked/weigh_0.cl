// FrozenPacked_weigh, compiled by Weft. Edit the Java, not this.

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
static void weft_report(__global long *faults, long slot, int site, long item, long value, long limit)
{
    __global long *record = faults + 4 * slot;
    if (atomic_cmpxchg((__global int *) record, 0, site + 1) == 0) {
        record[1] = item;
        record[2] = value;
        record[3] = limit;
#ifdef WEFT_FAULT_ECHO
        __global long *echo = (__global long *) faults[WEFT_FAULT_ECHO] + 4 * slot;
        echo[0] = site + 1;
        echo[1] = item;
        echo[2] = value;
        echo[3] = limit;
#endif
    }
}
#define weft_fault(site, item, value, limit) weft_report(faults, launch.fault_slot, site, item, value, limit)

static long Item_index(weft_launch launch)
{
    long item_x = weft_group_id(0) * (long) weft_group_size(0) + (long) weft_local_id(0);
    long item_y = weft_group_id(1) * (long) weft_group_size(1) + (long) weft_local_id(1);
    long item_z = weft_group_id(2) * (long) weft_group_size(2) + (long) weft_local_id(2);
    bool in_range = item_x < weft_range_size(0) && item_y < weft_range_size(1) && item_z < weft_range_size(2);
    long range_size = weft_range_size(0) * weft_range_size(1) * weft_range_size(2);
    long group_index = weft_group_id(0) + weft_group_count(0) * (weft_group_id(1) + weft_group_count(1) * weft_group_id(2));
    int group_size = weft_group_size(0) * weft_group_size(1) * weft_group_size(2);
    int local_index = weft_local_id(0) + weft_group_size(0) * (weft_local_id(1) + weft_group_size(1) * weft_local_id(2));
    long item_index = weft_range_size(1) * weft_range_size(2) * (long) (weft_group_size(1) * weft_group_size(2)) == 1L || in_range ? item_x + weft_range_size(0) * (item_y + weft_range_size(1) * item_z) : range_size + (group_index * (long) group_size + (long) local_index);
    return item_index;
}

#ifdef WEFT_PACKED_ARGUMENTS
typedef struct {
    weft_launch launch;
    long faults;
    int n __attribute__((aligned(8)));
    long x_offset __attribute__((aligned(8)));
    long x_length __attribute__((aligned(8)));
    float scale __attribute__((aligned(8)));
    long bias __attribute__((aligned(8)));
    long out_offset __attribute__((aligned(8)));
    long out_span __attribute__((aligned(8)));
    long out_extent0 __attribute__((aligned(8)));
    long out_extent1 __attribute__((aligned(8)));
    long out_stride0 __attribute__((aligned(8)));
    long out_stride1 __attribute__((aligned(8)));
} weft_packed;
#endif

__kernel weft_required_sub_group_size
void FrozenPacked_weigh(
#ifdef WEFT_PACKED_ARGUMENTS
        __global float *x,
        __global float *out,
        __local uint4 *shared_storage,
        weft_packed weft_all)
{
    int n = weft_all.n;
    long x_offset = weft_all.x_offset;
    long x_length = weft_all.x_length;
    float scale = weft_all.scale;
    long bias = weft_all.bias;
    long out_offset = weft_all.out_offset;
    long out_span = weft_all.out_span;
    long out_extent0 = weft_all.out_extent0;
    long out_extent1 = weft_all.out_extent1;
    long out_stride0 = weft_all.out_stride0;
    long out_stride1 = weft_all.out_stride1;
    weft_launch launch = weft_all.launch;
    __global long *faults = (__global long *) weft_all.faults;
#else
        int n,
        __global float *x, long x_offset, long x_length,
        float scale,
        long bias,
        __global float *out, long out_offset, long out_span, long out_extent0, long out_extent1, long out_stride0, long out_stride1,
        __local uint4 *shared_storage,
        weft_launch launch,
        __global long *faults)
{
#endif
    __local float *shared = (__local float *) shared_storage;
    weft_advance(x, x_offset);
    weft_advance(out, out_offset);
    // FrozenPacked.java:7
    long item_x = weft_group_id(0) * (long) weft_group_size(0) + (long) weft_local_id(0);
    // FrozenPacked.java:9
    weft_flag ok = true;
    if ((ulong) (int) item_x >= x_length) {
        weft_fault(0, Item_index(launch), (long) (int) item_x, x_length);
        ok = false;
    } else if ((ulong) weft_local_id(0) >= (long) n) {
        weft_fault(1, Item_index(launch), (long) weft_local_id(0), (long) n);
        ok = false;
    } else {
        shared[weft_local_id(0)] = x[(int) item_x];
    }
    // FrozenPacked.java:10
    weft_barrier();
    // FrozenPacked.java:11
    if (ok) {
        int index = (int) ((uint) n - 1 - weft_local_id(0));
        if ((ulong) index >= (long) n) {
            weft_fault(2, Item_index(launch), (long) index, (long) n);
            ok = false;
        } else if ((ulong) (int) item_x >= out_extent0) {
            weft_fault(3, Item_index(launch), (long) (int) item_x, out_extent0);
            ok = false;
        } else if ((ulong) 1L >= out_extent1) {
            weft_fault(3, Item_index(launch), 1L, out_extent1);
            ok = false;
        } else {
            out[(long) (int) item_x * out_stride0 + out_stride1] = scale * shared[index] + (float) bias;
        }
    }
}
