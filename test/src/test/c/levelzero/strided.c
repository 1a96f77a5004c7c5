/*
 * Acts out the report that an LTS compiler spoils the reads of a reduction that are not coalesced, and leaves copies
 * alone. A reduction is here a loop that reads global memory, and writes to no array but the item's own. An item's reads
 * in such loops give zeros if its first, and those of the two items before it, are each more than a cache line from the
 * next.
 */
#include "driver.h"
#include <stdio.h>

#define WATCHED_ITEMS (1 << 16)
#define SKEW "weft_skew"

/* Where each item of the running launch first read. An item runs with those before it in its group, or after them. */
static uint64_t first_reads[WATCHED_ITEMS];
static pthread_mutex_t one_launch = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(128) const char zeros[128];

/* Each read of a reduction takes its address through this. */
static const char *SKEW_SOURCE =
        "ulong " SKEW "(ulong address) {\n"
        "    size_t item = get_global_linear_id();\n"
        "    if (item >= WATCHED_ITEMS) return address;\n"
        "    volatile global ulong *first = (volatile global ulong *) FIRST_READS + item;\n"
        "    if (!first[0]) first[0] = address;\n"
        "    if (get_local_id(0) < 2 || !first[-1] || !first[-2]) return address;\n"
        "    return abs_diff(first[0], first[-1]) > 64 && abs_diff(first[-1], first[-2]) > 64 ? ZEROS : address;\n"
        "}\n";

/* The type of a pointer that was computed from another, as all are but those to variables; else NULL. */
static const uint32_t *type_of(const struct source *source, uint32_t pointer) {
    static const uint32_t makers[] = {
        SpvOpAccessChain, SpvOpInBoundsAccessChain, SpvOpPtrAccessChain, SpvOpInBoundsPtrAccessChain, SpvOpBitcast,
    };
    for (size_t i = 0; i < LENGTH(makers); i++) {
        const uint32_t *maker = find_instruction(source, makers[i], 2, pointer);
        if (maker) {
            return find_instruction(source, SpvOpTypePointer, 1, maker[1]);
        }
    }
    return NULL;
}

static bool writes_array(const struct source *source, const uint32_t *at) {
    const uint32_t *stored = OPCODE(*at) == SpvOpStore ? type_of(source, at[1]) : NULL;
    return (stored && stored[2] != SpvStorageClassFunction)
            || (OPCODE(*at) >= SpvOpAtomicLoad && OPCODE(*at) <= SpvOpAtomicXor);
}

/* A loop that is to be unrolled is straight code, such as the reads of a copy that moves four elements an item. */
static bool is_unrolled(const uint32_t *header) {
    while (OPCODE(*header) != SpvOpLoopMerge && OPCODE(*header) != SpvOpBranch
            && OPCODE(*header) != SpvOpBranchConditional) {
        header += WORDS(*header);
    }
    return OPCODE(*header) == SpvOpLoopMerge && (header[3] & SpvLoopControlUnrollMask);
}

/* Sets a flag at the place of each instruction in a reduction. A loop runs from a label to a branch back to it. */
static void mark_reductions(const struct source *source, bool *marks) {
    for (const uint32_t *at = source->words + HEADER_WORDS; at < source->words + source->count; at += WORDS(*at)) {
        int targets = OPCODE(*at) == SpvOpBranch ? 1 : OPCODE(*at) == SpvOpBranchConditional ? 2 : 0;
        for (int i = 0; i < targets; i++) {
            const uint32_t *start = find_instruction(source, SpvOpLabel, 1, at[targets + i]);
            const uint32_t *inside = start;
            while (inside < at && !writes_array(source, inside)) {
                inside += WORDS(*inside);
            }
            if (inside == at && !is_unrolled(start)) {
                memset(marks + (start - source->words), true, at - start);
            }
        }
    }
}

static uint32_t *put_import(uint32_t *end, uint32_t function) {
    uint32_t decoration[7] = {FIRST_WORD(SpvOpDecorate, 7), function, SpvDecorationLinkageAttributes};
    memcpy(&decoration[3], SKEW, sizeof SKEW);
    decoration[6] = SpvLinkageTypeImport;
    return put(end, decoration);
}

static uint32_t *put_declaration(uint32_t *end, uint32_t function, uint32_t address_type, uint32_t *next_id) {
    uint32_t type = (*next_id)++;
    end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpTypeFunction, 4), type, address_type, address_type});
    end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpFunction, 5), address_type, function, 0, type});
    end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpFunctionParameter, 3), address_type, (*next_id)++});
    return put(end, (uint32_t[]) {FIRST_WORD(SpvOpFunctionEnd, 1)});
}

/* Takes a module that imports a built-in and has a 64-bit integer, as Weft's do. `out` needs five times its room. */
static size_t skew_reads(const struct source *source, uint32_t *out) {
    bool *in_reduction = calloc(source->count, sizeof *in_reduction);
    mark_reductions(source, in_reduction);
    uint32_t *end = (uint32_t *) memcpy(out, source->words, HEADER_WORDS * sizeof *out) + HEADER_WORDS;
    uint32_t *next_id = &out[3];
    uint32_t skew = (*next_id)++;
    uint32_t address_type = find_instruction(source, SpvOpTypeInt, 2, 64)[1];
    bool imported = false;
    bool declared = false;
    for (const uint32_t *at = source->words + HEADER_WORDS; at < source->words + source->count; at += WORDS(*at)) {
        if (OPCODE(*at) == SpvOpDecorate && !imported) {
            end = put_import(end, skew);
            imported = true;
        } else if (OPCODE(*at) == SpvOpFunction && !declared) {
            end = put_declaration(end, skew, address_type, next_id);
            declared = true;
        }
        bool reduces = OPCODE(*at) == SpvOpLoad && in_reduction[at - source->words];
        const uint32_t *type = reduces ? type_of(source, at[3]) : NULL;
        if (type && type[2] == SpvStorageClassCrossWorkgroup) {
            uint32_t address = (*next_id)++, skewed = (*next_id)++, pointer = (*next_id)++;
            end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpConvertPtrToU, 4), address_type, address, at[3]});
            end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpFunctionCall, 5), address_type, skewed, skew, address});
            end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpConvertUToPtr, 4), type[1], pointer, skewed});
            end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpLoad, 4), at[1], at[2], pointer});
        } else {
            end = put(end, at);
        }
    }
    free(in_reduction);
    return end - out;
}

cl_program build_with_strided_reads_spoilt(const struct source *source) {
    uint32_t *words = malloc(5 * source->count * sizeof *words);
    size_t count = skew_reads(source, words);
    char options[128];
    snprintf(options, sizeof options, "-cl-std=CL3.0 -DWATCHED_ITEMS=%d -DFIRST_READS=%pUL -DZEROS=%pUL", WATCHED_ITEMS,
            (void *) first_reads, (void *) zeros);
    cl_program linked = link_with_model(words, count, SKEW_SOURCE, options);
    free(words);
    return linked;
}

cl_int run_watching_reads(cl_command_queue queue, const struct command *launch) {
    pthread_mutex_lock(&one_launch);
    memset(first_reads, 0, sizeof first_reads);
    cl_int status = run_kernel(queue, launch);
    pthread_mutex_unlock(&one_launch);
    return status;
}
