// Written from docs/formats.md alone, so that the back end is tested against the format and not against the compiler.
typedef struct { long size[3]; long group_size[3]; long fault_slot; long print_capacity; } launch_t;

#ifdef WEFT_SUB_GROUP_SIZE
__attribute__((intel_reqd_sub_group_size(WEFT_SUB_GROUP_SIZE)))
#endif
__kernel void probe(int small, long large,
                    __global long *out, long out_offset, long out_length,
                    __global int *view, long view_offset, long span, long rows, long columns, long row_stride, long column_stride,
                    __local int *scratch, launch_t launch, __global long *faults, __global long *prints) {
    if (get_global_id(0) != 0 || get_global_id(1) != 0) return;
    scratch[0] = small;
    long seen[] = {scratch[0], large, out_length, view_offset, span, rows, columns, row_stride, column_stride,
                   launch.size[0], launch.size[1], launch.size[2], launch.group_size[0], launch.group_size[1],
                   get_local_size(0), get_local_size(1), get_num_groups(0), get_num_groups(1), WEFT_RANK};
    for (int i = 0; i < 19; i++) out[out_offset + i] = seen[i];
    if (small < 0) {
        __global long *record = faults + 4 * launch.fault_slot;
        if (record[0] == 0) { record[0] = 1; record[1] = 7; record[2] = small; record[3] = out_length; }
    }
#ifdef WEFT_SUB_GROUPS_INTEL
    out[out_offset + 19] = get_max_sub_group_size();
#endif
    if (large == 42 && prints[0] == 0) { prints[0] = 3; prints[1] = 1; prints[2] = 0; prints[3] = as_int(1.5f); }
}
