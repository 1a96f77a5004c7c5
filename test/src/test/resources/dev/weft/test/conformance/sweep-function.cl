#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void count(global float *operands, uint first, uint length)
{
    for (uint i = get_global_id(0); i < length; i += get_global_size(0)) {
        operands[2 * i] = as_float(first + i);
    }
}

// A NaN, an infinity and the sign of a zero must be just so.
static float ulps(float result, double truth)
{
    float rounded = (float) truth;
    if (isnan(result) || isnan(rounded)) {
        return isnan(result) == isnan(rounded) ? 0 : INFINITY;
    }
    if (isinf(result) || isinf(rounded) || (result == 0 && rounded == 0)) {
        return as_uint(result) == as_uint(rounded) ? 0 : INFINITY;
    }
    return ldexp(fabs(result - truth), 23 - max(ilogb(truth), -126));
}

// The findings are the greatest error with its operand, and a digest of the results.
kernel void judge(global const float *results, uint first, uint length, global ulong *findings)
{
    ulong worst = 0;
    ulong digest = 0;
    for (uint i = get_global_id(0); i < length; i += get_global_size(0)) {
        uint input = first + i;
        float result = results[i];
        worst = max(worst, upsample(as_uint(ulps(result, TRUTH((double) as_float(input)))), input));
        ulong mixed = upsample(input, isnan(result) ? 0x7FC00000u : as_uint(result)) * 0x9E3779B97F4A7C15ul;
        digest += input % STRIDE == 0 ? mixed ^ mixed >> 32 : 0;
    }
    atom_max(&findings[0], worst);
    atom_add(&findings[1], digest);
}
