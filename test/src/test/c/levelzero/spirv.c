/* Reads what a module needs, and rewrites it as a profile's compiler would treat it. */
#include "driver.h"

#define LLVM_BACK_END 43 /* its number in Khronos's registry of generators */

static const struct {
    uint32_t capability;
    const char *extension;
} EXTENDED[] = {
    {SpvCapabilitySubgroupShuffleINTEL, "SPV_INTEL_subgroups"},
    {SpvCapabilityAtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add"},
    {SpvCapabilityAtomicFloat64AddEXT, "SPV_EXT_shader_atomic_float_add"},
};

static bool declares(const uint32_t *words, size_t count, const char *extension) {
    for (size_t at = HEADER_WORDS; at < count; at += WORDS(words[at])) {
        if (OPCODE(words[at]) == SpvOpExtension && strcmp((const char *) &words[at + 1], extension) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_offered(const uint32_t *words, size_t count, uint32_t minor, uint32_t capability) {
    for (size_t i = 0; i < LENGTH(EXTENDED); i++) {
        if (capability == EXTENDED[i].capability) {
            return declares(words, count, EXTENDED[i].extension);
        }
    }
    return capability <= (minor < 3 ? SpvCapabilityPipeStorage : SpvCapabilityGroupNonUniformQuad);
}

static bool is_whole(const uint32_t *words, size_t count) {
    size_t at = HEADER_WORDS;
    while (at < count && WORDS(words[at]) > 0) {
        at += WORDS(words[at]);
    }
    return at == count && words[0] == SpvMagicNumber;
}

bool read_spirv(const uint32_t *words, size_t count, uint32_t newest_minor, struct spirv_facts *facts) {
    if (!is_whole(words, count)) {
        return false;
    }
    *facts = (struct spirv_facts) {.uses_bfloat16 = declares(words, count, "SPV_KHR_bfloat16")};
    if (words[1] > (0x00010000 | newest_minor << 8)) {
        facts->lts_complaint = "This SPIR-V version is not supported.";
    } else if (words[2] >> 16 == LLVM_BACK_END) {
        facts->lts_complaint = "The module was written by LLVM's own back end.";
    }
    for (size_t at = HEADER_WORDS; at < count; at += WORDS(words[at])) {
        const uint32_t *operands = &words[at + 1];
        uint32_t opcode = OPCODE(words[at]);
        if (opcode == SpvOpExecutionMode && operands[1] == SpvExecutionModeSubgroupSize) {
            facts->required_size = operands[2];
        } else if (opcode == SpvOpDecorate && operands[1] == SpvDecorationBuiltIn) {
            facts->uses_sub_groups |=
                    operands[2] >= SpvBuiltInSubgroupSize && operands[2] <= SpvBuiltInSubgroupLocalInvocationId;
        } else if (opcode == SpvOpDecorate && operands[1] == SpvDecorationLinkageAttributes) {
            facts->uses_dpas |= strstr((const char *) &operands[2], "_matrix_mad_k") != NULL;
        } else if (opcode == SpvOpCapability) {
            facts->uses_sub_groups |= operands[0] == SpvCapabilitySubgroupShuffleINTEL;
            if (!is_offered(words, count, newest_minor, operands[0])) {
                facts->lts_complaint = "A capability is unknown, or its extension is not declared.";
            }
        } else if (opcode == SpvOpDecorate && operands[1] == SpvDecorationNoSignedWrap
                && !declares(words, count, "SPV_KHR_no_integer_wrap_decoration")) {
            facts->lts_complaint = "A decoration's extension is not declared.";
        }
    }
    return true;
}

/* The instruction with an opcode that has an id as one of its words. */
const uint32_t *find_instruction(const struct source *source, uint32_t opcode, int word, uint32_t id) {
    for (const uint32_t *at = source->words + HEADER_WORDS; at < source->words + source->count; at += WORDS(*at)) {
        if (OPCODE(*at) == opcode && at[word] == id) {
            return at;
        }
    }
    return NULL;
}

/* Of a kernel that exists. A value is in the Function class, and constant memory counts as global. */
SpvStorageClass parameter_space(const struct source *source, const char *kernel, uint32_t index) {
    const uint32_t *at = source->words + HEADER_WORDS;
    while (OPCODE(*at) != SpvOpEntryPoint || strcmp((const char *) &at[3], kernel) != 0) {
        at += WORDS(*at);
    }
    at = find_instruction(source, SpvOpFunction, 2, at[2]);
    at = find_instruction(source, SpvOpTypeFunction, 1, at[4]);
    const uint32_t *pointer = find_instruction(source, SpvOpTypePointer, 1, at[3 + index]);
    SpvStorageClass space = pointer ? pointer[2] : SpvStorageClassFunction;
    return space == SpvStorageClassUniformConstant ? SpvStorageClassCrossWorkgroup : space;
}

uint32_t *put(uint32_t *end, const uint32_t *instruction) {
    memcpy(end, instruction, WORDS(*instruction) * sizeof *end);
    return end + WORDS(*instruction);
}

/* Requires a size of each entry point in a run of them. */
static uint32_t *put_modes(uint32_t *end, const uint32_t *entry, uint32_t size) {
    for (; OPCODE(*entry) == SpvOpEntryPoint; entry += WORDS(*entry)) {
        end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpExecutionMode, 4), entry[2], SpvExecutionModeSubgroupSize, size});
    }
    return end;
}

/* A spoilt product of doubles is its first factor, which gives the very results that were reported of the A750. */
void rewrite_spirv(const uint32_t *words, size_t count, uint32_t size_to_require, bool spoil_fp64, struct source *to) {
    uint32_t *out = memcpy(to->words, words, HEADER_WORDS * sizeof *out);
    uint32_t *end = out + HEADER_WORDS;
    if (size_to_require) {
        out[1] = out[1] < 0x00010100 ? 0x00010100 : out[1];
        end = put(end, (uint32_t[]) {FIRST_WORD(SpvOpCapability, 2), SpvCapabilitySubgroupDispatch});
    }
    const uint32_t *entries = NULL;
    uint32_t double_type = 0;
    for (const uint32_t *at = words + HEADER_WORDS; at < words + count; at += WORDS(*at)) {
        if (OPCODE(*at) == SpvOpEntryPoint) {
            entries = entries ? entries : at;
        } else if (entries && size_to_require) {
            end = put_modes(end, entries, size_to_require);
            size_to_require = 0;
        }
        if (OPCODE(*at) == SpvOpTypeFloat && at[2] == 64) {
            double_type = at[1];
        }
        bool spoilt = spoil_fp64 && OPCODE(*at) == SpvOpFMul && at[1] == double_type;
        end = put(end, spoilt ? (uint32_t[]) {FIRST_WORD(SpvOpCopyObject, 4), at[1], at[2], at[3]} : at);
    }
    to->count = end - out;
}
