#pragma OPENCL FP_CONTRACT OFF

kernel void triad(int n, float s, global const float *restrict b, global const float *restrict c,
                  global float *restrict a) {
    int i = get_global_id(0);
    if (i < n) {
        a[i] = b[i] + s * c[i];
    }
}

kernel void triad4(int n, float s, global const float4 *restrict b, global const float4 *restrict c,
                   global float4 *restrict a) {
    int i = get_global_id(0);
    if (i < n) {
        a[i] = b[i] + s * c[i];
    }
}
