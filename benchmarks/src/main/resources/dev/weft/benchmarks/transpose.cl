#define TILE 32
#define ROWS_AT_ONCE 8

// n is a multiple of TILE.
kernel __attribute__((reqd_work_group_size(TILE, ROWS_AT_ONCE, 1)))
void transpose(int n, global const float *restrict in, global float *restrict out) {
    local float tile[TILE][TILE + 1];
    int top = get_group_id(1) * TILE;
    int left = get_group_id(0) * TILE;
    int x = get_local_id(0);
    int y = get_local_id(1);

    #pragma unroll
    for (int k = 0; k < TILE; k += ROWS_AT_ONCE) {
        tile[y + k][x] = in[(top + y + k) * n + left + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    #pragma unroll
    for (int k = 0; k < TILE; k += ROWS_AT_ONCE) {
        out[(left + y + k) * n + top + x] = tile[x][y + k];
    }
}
