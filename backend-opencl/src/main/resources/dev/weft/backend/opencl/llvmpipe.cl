// llvmpipe makes a load whose address is the same in all lanes even in a branch that none takes, so a guarded index that
// is far out of bounds crashes the process. Adding this to each array leaves it no such address, at the cost of a gather.
static long weft_varying_zero_from(long positive)
{
    return get_sub_group_local_id() & (positive >> 63);
}
#define weft_varying_zero() weft_varying_zero_from(launch.size[0])

// Its double is an experiment that the user has to turn on, and its compiler crashes on this.
#ifdef cl_khr_fp64
static __attribute__((overloadable, unavailable("llvmpipe cannot fuse doubles; use the device cpu")))
double weft_fma(double a, double b, double c);
#endif
