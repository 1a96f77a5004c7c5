// The twin of Matmul.java, which explains the layout. n is a multiple of TILE.

#define TILE 128
#define HALF 64
#define DEPTH 8
#define PITCH (TILE + 4)
#define SLAB (DEPTH * PITCH)

#define FLOAT4_AT(space, address) (*(space float4 *) (address))

void stage(local float *slabA, local float *slabB, int item, float4 fromA, float4 fromB) {
    int at = item % 2 * 4 * PITCH + item / 2;
    slabA[at] = fromA.x;
    slabA[at + PITCH] = fromA.y;
    slabA[at + 2 * PITCH] = fromA.z;
    slabA[at + 3 * PITCH] = fromA.w;
    FLOAT4_AT(local, slabB + item / 32 * PITCH + item % 32 * 4) = fromB;
}

void load8(local const float *slab, float values[8]) {
    float4 low = FLOAT4_AT(local const, slab);
    float4 high = FLOAT4_AT(local const, slab + HALF);
    values[0] = low.x, values[1] = low.y, values[2] = low.z, values[3] = low.w;
    values[4] = high.x, values[5] = high.y, values[6] = high.z, values[7] = high.w;
}

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void matmul(int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
    local float slabsA[2 * SLAB] __attribute__((aligned(16)));
    local float slabsB[2 * SLAB] __attribute__((aligned(16)));
    int item = get_local_id(0);
    int top = get_group_id(1) * TILE;
    int left = get_group_id(0) * TILE;
    int row = (item / 64 * 4 + item / 8 % 4) * 4;
    int column = (item / 32 % 2 * 8 + item % 8) * 4;
    int inA = (top + item / 2) * n + item % 2 * 4;
    int inB = item / 32 * n + left + item % 32 * 4;
    float sums[8][8] = {{0.0f}};

    float4 fromA = FLOAT4_AT(global const, a + inA);
    float4 fromB = FLOAT4_AT(global const, b + inB);
    int slab = 0;
    for (int next = DEPTH; next <= n; next += DEPTH) {
        stage(slabsA + slab, slabsB + slab, item, fromA, fromB);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (next < n) {
            fromA = FLOAT4_AT(global const, a + (inA + next));
            fromB = FLOAT4_AT(global const, b + (inB + next * n));
        }
        #pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float as[8], bs[8];
            load8(slabsA + slab + k * PITCH + row, as);
            load8(slabsB + slab + k * PITCH + column, bs);
            #pragma unroll
            for (int i = 0; i < 8; i++) {
                #pragma unroll
                for (int j = 0; j < 8; j++) {
                    sums[i][j] = fma(as[i], bs[j], sums[i][j]);
                }
            }
        }
        slab = SLAB - slab;
    }

    #pragma unroll
    for (int i = 0; i < 8; i++) {
        int at = (top + row + i / 4 * HALF + i % 4) * n + left + column;
        FLOAT4_AT(global, c + at) = (float4) (sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
        FLOAT4_AT(global, c + at + HALF) = (float4) (sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
    }
}
