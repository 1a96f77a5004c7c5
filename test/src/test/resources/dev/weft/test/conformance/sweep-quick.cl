#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// Each kernel tries 2^32 operands, and counts the results that pass the test of SpeculateArithmetic, then the wrong ones.
#define EACH(n) for (ulong n = first + get_global_id(0); n < first + (1ul << 32); n += get_global_size(0))

kernel void roots(ulong first, global ulong *counts)
{
    ulong passed = 0, wrong = 0;
    EACH(n) {
        float a = as_float((uint) n);
        float root = weft_quick_sqrt(a);
        passed += root >= 0x1p-50f;
        wrong += root >= 0x1p-50f && root != sqrt(a);
    }
    atom_add(&counts[0], passed);
    atom_add(&counts[1], wrong);
}

kernel void quotients(ulong first, global ulong *counts)
{
    ulong passed = 0, wrong = 0;
    EACH(n) {
        ulong bits = n * 0x9E3779B97F4A7C15ul;
        bits = (bits ^ bits >> 29) * 0xD1342543DE82EF95ul;
        bits ^= bits >> 32;
        float a = as_float((uint) bits), b = as_float((uint) (bits >> 32));
        float quotient = weft_quick_divide(a, b);
        bool sure = fabs(a) >= 0x1p-100f && fabs(quotient) >= 0x1p-100f;
        passed += sure;
        wrong += sure && quotient != a / b;
    }
    atom_add(&counts[0], passed);
    atom_add(&counts[1], wrong);
}
