// A sub-group is an aligned run of WEFT_SUB_GROUP_SIZE lanes in a wave, so its size does not depend on which width of
// wave the driver chooses. This stands in for the functions that WEFT_SUB_GROUPS_KHR promises.
static uint weft_cut_lane(void)
{
    return weft_wave_lane() % WEFT_SUB_GROUP_SIZE;
}

static uint weft_cut_start(void)
{
    return weft_wave_lane() & -WEFT_SUB_GROUP_SIZE;
}

static int weft_cut_shuffle(int value, uint lane)
{
    return weft_wave_shuffle(value, weft_cut_start() + lane);
}

// Kernels add across lanes only to make half of a ballot, in which each lane passes its own bit or zero.
static uint weft_cut_sum_of_bits(uint bit)
{
    ulong bits = (weft_wave_ballot(bit != 0) >> weft_cut_start()) & (ULONG_MAX >> (64 - WEFT_SUB_GROUP_SIZE));
    return (uint) (bits | bits >> 32);
}

#define get_max_sub_group_size() WEFT_SUB_GROUP_SIZE
#define get_sub_group_local_id weft_cut_lane
#define sub_group_shuffle weft_cut_shuffle
#define sub_group_reduce_add weft_cut_sum_of_bits
