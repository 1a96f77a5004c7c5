// CUB's algorithms, for CubPeer.java. Called with no storage, each only says how many bytes it needs.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

extern "C" int run_sum(void *storage, size_t *bytes, const float *in, float *out, int n)
{
    return cub::DeviceReduce::Sum(storage, *bytes, in, out, n);
}

extern "C" int run_scan(void *storage, size_t *bytes, const int *in, int *out, int n)
{
    return cub::DeviceScan::InclusiveSum(storage, *bytes, in, out, n);
}

extern "C" int run_sort(void *storage, size_t *bytes, const int *in, int *out, int n)
{
    return cub::DeviceRadixSort::SortKeys(storage, *bytes, in, out, n);
}

extern "C" int run_sort_pairs(void *storage, size_t *bytes, const int *keys, const int *values, int *sorted, int *moved, int n)
{
    return cub::DeviceRadixSort::SortPairs(storage, *bytes, keys, sorted, values, moved, n);
}

struct Square {
    __host__ __device__ float operator()(float x) const { return x * x; }
};

extern "C" int run_sum_of_squares(void *storage, size_t *bytes, const float *in, float *out, int n)
{
    return cub::DeviceReduce::TransformReduce(storage, *bytes, in, out, n, cuda::std::plus<>(), Square(), 0.0f);
}

extern "C" int run_reduce_by_key(
    void *storage, size_t *bytes, const int *keys, const float *values, int *distinct, float *sums, long long *count, int n)
{
    return cub::DeviceReduce::ReduceByKey(storage, *bytes, keys, distinct, values, sums, count, cuda::std::plus<>(), n);
}

struct Positive {
    __host__ __device__ bool operator()(float x) const { return x > 0; }
};

extern "C" int run_compact(void *storage, size_t *bytes, const float *in, float *out, long long *count, int n)
{
    return cub::DeviceSelect::If(storage, *bytes, in, out, count, n, Positive());
}
