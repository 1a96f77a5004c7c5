// Of the standard's functions, these may be called by only some of a wave's lanes.
#define weft_wave_lane() get_sub_group_local_id()
#define weft_wave_shuffle(value, lane) sub_group_shuffle(value, lane)
#define weft_wave_ballot(condition) as_ulong(sub_group_ballot(condition).xy)
