// ROCm has no sub_group_shuffle, so these are the instructions themselves. They serve waves of 32 and of 64.
#define weft_wave_lane() __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0u))
#define weft_wave_shuffle(value, lane) __builtin_amdgcn_ds_bpermute(4 * (lane), value)
#define weft_wave_ballot(condition) __builtin_amdgcn_uicmp(condition, 0, /* not equal */ 33)
