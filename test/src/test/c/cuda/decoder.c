/* Instructions. Whatever is not understood is rejected, down to a single modifier. */
#include "parser.h"

#define IS(names) (position_in(names, name) >= 0)

/* The assembler may fuse a product into a sum if neither states its rounding, so that is done wherever it is easy. */
static void fuse(struct parser *p, struct instruction *sum, bool subtracts) {
    const struct instruction *code = p->kernel->code;
    operation *multiply = find_form("mul", sum->type)->compute;
    for (int i = p->kernel->length - 1; i >= p->block_start && i >= p->kernel->length - 64; i--) {
        const int *product = code[i].operands;
        int side = product[0] == sum->operands[1] ? 1 : product[0] == sum->operands[2] ? 2 : 0;
        bool intact = side && code[i].fusable && code[i].compute == multiply && !code[i].guard
                && code[i].flushes_inputs == sum->flushes_inputs;
        for (int j = i; intact && j < p->kernel->length; j++) {
            for (int k = 0; k < (code[j].opcode == COMPUTE ? 1 : 4); k++) {
                int written = code[j].operands[k];
                intact &= written != product[1] && written != product[2] && (j == i || written != product[0]);
            }
        }
        if (intact) {
            sum->compute = find_form(!subtracts ? "fma.rn" : side == 1 ? "(a*b-c)" : "(c-a*b)", sum->type)->compute;
            sum->operands[3] = sum->operands[3 - side];
            memcpy(&sum->operands[1], &product[1], 2 * sizeof *product);
            return;
        }
    }
}

static void decode_arithmetic(struct parser *p, struct instruction *in) {
    in->type = last_type(p);
    in->flushes_inputs = in->type.kind == 'f' && in->type.bits == 32 && has(p, "ftz");
    if (in->type.kind == 'f' && read_rounding(p, in, "rn rz rm rp")) {
        strcat(p->opcode, ".rn");
    }
    const struct form *form = find_form(p->opcode, in->type);
    require(p, form);
    in->compute = form->compute;
    in->flushes_result = in->flushes_inputs && *form->shape != 'p';
    read_operands(p, in, form->shape, 1);
    int fusable = in->type.kind == 'f' ? position_in("mul add sub", p->opcode) : -1;
    in->fusable = fusable >= 0;
    if (fusable > 0) {
        fuse(p, in, fusable == 2);
    }
    *p->opcode = 0;
}

/* Reads one operand, or several in braces. */
static void read_elements(struct parser *p, struct instruction *in, char shape, bool written) {
    char shapes[5] = {0};
    memset(shapes, shape, in->elements);
    bool braced = take(p, "{");
    require(p, braced || in->elements == 1);
    read_operands(p, in, shapes, written ? in->elements : 0);
    if (braced) {
        expect(p, "}");
    }
}

static void decode_packing(struct parser *p, struct instruction *in) {
    struct type whole = last_type(p);
    struct instruction halves = {.type = {'b', whole.bits / 2}, .elements = 2};
    int shift = constant(p, halves.type.bits), *half = halves.operands;
    require(p, whole.kind == 'b' && whole.bits >= 32);
    if (sees(p, "{")) {
        read_elements(p, &halves, 't', true);
        expect(p, ",");
        int packed = read_operand(p, 't', whole, false);
        emit_step(p, in, "mov", half[0], packed, 0, 0);
        emit_step(p, in, "shr", half[1], packed, shift, 0);
    } else {
        int packed = read_operand(p, 't', whole, true);
        expect(p, ",");
        read_elements(p, &halves, 't', false);
        emit_step(p, in, "(pack)", packed, half[0], half[1], shift);
    }
}

static void decode_conversion(struct parser *p, struct instruction *in) {
    in->source = last_type(p);
    in->type = last_type(p);
    in->saturates = has(p, "sat");
    in->integral = read_rounding(p, in, "rni rzi rmi rpi");
    if (has(p, "ftz")) {
        in->flushes_inputs = in->source.kind == 'f' && in->source.bits == 32;
        in->flushes_result = in->type.kind == 'f' && in->type.bits == 32;
        require(p, in->flushes_inputs || in->flushes_result);
    }
    in->compute = find_conversion(in, !in->integral && read_rounding(p, in, "rn rz rm rp"));
    require(p, in->compute);
    read_operands(p, in, "T", 1);
    expect(p, ",");
    in->operands[1] = read_operand(p, 'T', in->source, false);
}

static void decode_cvta(struct parser *p, struct instruction *in) {
    bool to_space = has(p, "to");
    int space = modifier(p, "global shared local const param");
    require(p, space >= 0 && has(p, "u64"));
    in->type = B64;
    in->compute = find_form(to_space ? "sub" : "add", type_named(".u64"))->compute;
    read_operands(p, in, to_space ? "tt" : "tm", 1);
    in->operands[2] = constant(p, (uint64_t) space << SPACE_SHIFT);
}

static void decode_access(struct parser *p, struct instruction *in, const char *name) {
    in->opcode = strcmp(name, "ld") == 0 ? LOAD : strcmp(name, "st") == 0 ? STORE : ATOMIC;
    in->type = last_type(p);
    int space = modifier(p, "global shared local const param");
    in->space = space < 0 ? GENERIC : space;
    bool ordered = has(p, in->opcode == LOAD ? "relaxed acquire" : *name != 'a' ? "relaxed release"
            : "relaxed acquire release acq_rel");
    bool scoped = has(p, "cta gpu sys");
    in->polls = in->opcode == ATOMIC || ordered || has(p, "volatile");
    in->elements = in->opcode == ATOMIC ? 1 : 1 << (modifier(p, "v2 v4") + 1);
    require(p, in->type.bits >= 8 && in->elements * in->type.bits <= 128 && (in->opcode == ATOMIC || ordered == scoped));
    require(p, space <= (in->polls ? SHARED : in->opcode == STORE ? LOCAL : PARAM));
    if (in->opcode == LOAD) {
        in->non_coherent = !in->polls && space == GLOBAL && has(p, "nc");
        p->kernel->has_non_coherent_loads |= in->non_coherent;
        read_elements(p, in, 'T', true);
        expect(p, ",");
    } else if (*name == 'a') {
        read_operands(p, in, "t", 1);
        expect(p, ",");
    }
    read_address(p, in);
    if (in->opcode == STORE) {
        expect(p, ",");
        read_elements(p, in, 'T', false);
    } else if (in->opcode == ATOMIC) {
        int mode = modifier(p, *name == 'a' ? "add min max and or xor exch cas" : "add min max and or xor");
        require(p, mode >= 0 && in->type.bits >= 32 && strchr(mode == ADD ? "usf" : mode <= MAX ? "us" : "b", in->type.kind));
        require(p, mode != ADD || in->type.kind != 's' || in->type.bits == 32);
        in->mode = mode;
        for (int i = 1; i <= (mode == CAS ? 2 : 1); i++) {
            expect(p, ",");
            in->operands[i] = read_operand(p, 't', in->type, false);
        }
    }
}

/* A parameter of a function, or of a call, as against one of the kernel's. */
static bool decode_call_parameter(struct parser *p, struct instruction *in, bool loads) {
    if (!strstr(p->opcode, ".param")
            || (loads && (sees(p, "{") || *p->at[3].text == '%' || find(p, p->at[3].text)->kind != REGISTER))) {
        return false;
    }
    in->type = last_type(p);
    in->compute = find_form("mov", B64)->compute;
    require(p, has(p, "param") && in->type.bits >= 32);
    for (int i = 0; i < 2; i++) {
        bool is_parameter = i == loads;
        require(p, (i == 0 || take(p, ",")) && (!is_parameter || take(p, "[")));
        in->operands[i] = read_operand(p, 't', in->type, i == 0);
        require(p, !is_parameter || ((!take(p, "+") || take(p, "0")) && take(p, "]")));
    }
    return true;
}

/* The operands of all of these are d, a, b, c, the member mask, and shfl's predicate. */
static void decode_warp_sync(struct parser *p, struct instruction *in, bool shuffles) {
    int mode = modifier(p, shuffles ? "idx up down bfly" : "all any uni ballot");
    in->opcode = WARP_SYNC;
    in->mode = (shuffles ? IDX : ALL) + mode;
    in->type = last_type(p);
    require(p, mode >= 0 && has(p, "sync") && in->type.bits == (shuffles || in->mode == BALLOT ? 32 : 1));
    read_operands(p, in, "t", 1);
    in->operands[5] = shuffles && take(p, "|") ? read_operand(p, 'p', in->type, true) : SINK;
    for (int i = 1; i <= (shuffles ? 3 : 1); i++) {
        expect(p, ",");
        if (!shuffles) {
            in->operands[2] = constant(p, take(p, "!"));
        }
        in->operands[i] = read_operand(p, shuffles ? 't' : 'p', in->type, false);
    }
    expect(p, ",");
    in->operands[4] = read_operand(p, 'u', in->type, false);
}

static void decode_barrier(struct parser *p, struct instruction *in, bool is_bar) {
    if (!is_bar && has(p, "cluster")) {
        /* A plain barrier opens in both blocks of a cluster at once. */
        in->opcode = BARRIER;
        require(p, has(p, "wait") && (in->aligned = has(p, "aligned")));
        return;
    }
    require(p, has(p, "sync"));
    if (is_bar && has(p, "warp")) {
        in->opcode = WARP_SYNC;
        in->mode = MEET;
        in->operands[4] = read_operand(p, 'u', B64, false);
    } else {
        has(p, "cta");
        in->opcode = BARRIER;
        in->aligned = is_bar || has(p, "aligned");
        in->target = read_integer(p);
        in->count = take(p, ",") ? read_integer(p) : 0;
        require(p, in->target < 16 && in->count % WARP == 0);
    }
}

void decode_instruction(struct parser *p) {
    struct instruction in = {0};
    if (take(p, "@")) {
        in.negated = take(p, "!");
        in.guard = read_operand(p, 'p', B64, true);
    }
    const char *opcode = next(p);
    char name[sizeof p->opcode];
    require(p, strlen(opcode) < sizeof name);
    *strchrnul(strcpy(name, strcpy(p->opcode, opcode)), '.') = 0;
    bool packs = IS("mov") && (sees(p, "{") || (*p->at->text && *p->at[1].text && *p->at[2].text == '{'));
    if (IS("bra call ret")) {
        has(p, "uni");
    }
    if (packs) {
        decode_packing(p, &in);
    } else if (decode_matrix_instruction(p, &in, name)) {
        in.opcode = in.perform ? SPECIAL : FENCE;
    } else if (IS("ld st atom red")) {
        if (!decode_call_parameter(p, &in, IS("ld"))) {
            decode_access(p, &in, name);
        }
    } else if (IS("cvt")) {
        decode_conversion(p, &in);
    } else if (IS("cvta")) {
        decode_cvta(p, &in);
    } else if (IS("bra")) {
        decode_branch(p, &in);
    } else if (IS("call")) {
        require(p, !strchr(p->opcode, '.'));
        decode_call(p, &in);
    } else if (IS("ret exit trap")) {
        in.opcode = IS("trap") ? TRAP : IS("exit") || p->function->is_entry ? EXIT : RETURN;
        in.operands[0] = p->function->link;
    } else if (IS("shfl vote")) {
        decode_warp_sync(p, &in, IS("shfl"));
    } else if (IS("bar barrier")) {
        decode_barrier(p, &in, IS("bar"));
    } else if (IS("membar fence")) {
        in.opcode = FENCE;
        require(p, has(p, IS("fence") ? "cta gpu sys" : "cta gl sys"));
        has(p, IS("fence") ? "sc acq_rel" : "");
    } else if (IS("activemask nanosleep")) {
        in.polls = IS("nanosleep");
        in.opcode = in.polls ? FENCE : ACTIVEMASK;
        require(p, has(p, in.polls ? "u32" : "b32"));
        read_operands(p, &in, "u", !in.polls);
    } else {
        decode_arithmetic(p, &in);
    }
    require(p, !strchr(p->opcode, '.'));
    expect(p, ";");
    if (!packs && in.opcode != CALL) {
        emit(p, in);
    }
}
