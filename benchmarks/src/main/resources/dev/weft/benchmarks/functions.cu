// The twins of FunctionLoop's kernels: one for each function and precision, with CUDA's default arithmetic.

constexpr int BLOCK = 256;
constexpr int POINTS = 256;

#define LOOP(name, real, call)                                                                                 \
    __global__ void name(int n, real exponent, const float *__restrict__ starts, float *__restrict__ sums) {   \
        int i = blockIdx.x * blockDim.x + threadIdx.x;                                                         \
        if (i >= n) return;                                                                                    \
        real sum = 0, x = starts[i];                                                                           \
        for (int point = 0; point < POINTS; point++, x += 1.0f / 128) sum += call;                             \
        sums[i] = sum;                                                                                         \
    }                                                                                                          \
    extern "C" int run_##name(int n, float exponent, const float *starts, float *sums) {                       \
        name<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(n, exponent, starts, sums);                                   \
        return cudaGetLastError();                                                                             \
    }

#define BOTH(function, ...)                                 \
    LOOP(float_##function, float, function##f(__VA_ARGS__)) \
    LOOP(double_##function, double, function(__VA_ARGS__))

BOTH(sin, x)
BOTH(cos, x)
BOTH(exp, x)
BOTH(log, x)
BOTH(pow, x, exponent)
BOTH(tanh, x)
BOTH(erf, x)
