// Intel's CPU runtime does not start items whose id shows that they will store nothing, although their neighbours shuffle
// from them. It starts them all if asking for the id has an effect.
static size_t weft_local_id_with_effect(uint axis)
{
    volatile bool effect = true;
    return get_local_id(axis);
}
#define get_local_id weft_local_id_with_effect
