// What the wide suite's twins share. Each is built with BLOCK as 128, 256 and 512. A block is BLOCK threads in a row, or
// rows of 32 on a grid of more dimensions, or TILE x TILE. A twin takes its Weft kernel's arguments, with a pointer for
// a view, then the extents of the grid, then any other lengths.
#include <cfloat>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
#define IN(type) const type* __restrict__
#define OUT(type) type* __restrict__

constexpr int TILE = BLOCK / 16;
constexpr int WARP = 32;

__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalY() { return blockIdx.y * blockDim.y + threadIdx.y; }

struct Vec3 { float x, y, z; };
struct alignas(16) Atom { double x, y, z, charge; };

__device__ inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ inline Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
__device__ inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct Sum {
    template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};

struct Max {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

template <class T> __device__ T shuffleXor(T value, int mask) { return __shfl_xor_sync(~0u, value, mask); }

// Every thread gets the result of a reduction.
template <int LANES = WARP, class T, class Op> __device__ T warpReduce(T value, Op op) {
    for (int mask = LANES / 2; mask > 0; mask /= 2) value = op(value, shuffleXor(value, mask));
    return value;
}

// Each operator has its own shared memory, so a kernel may reduce once with each.
template <class T, class Op> __device__ T blockReduce(T value, Op op) {
    constexpr int WARPS = BLOCK / WARP;
    __shared__ T partial[WARPS];
    value = warpReduce(value, op);
    if (threadIdx.x % WARP == 0) partial[threadIdx.x / WARP] = value;
    __syncthreads();
    return warpReduce<WARPS>(partial[threadIdx.x % WARPS], op);
}
