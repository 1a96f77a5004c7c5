/* Operands, and the rules for their types. */
#include "parser.h"
#include <ctype.h>

int constant(struct parser *p, uint64_t value) {
    struct kernel *kernel = p->kernel;
    for (int i = 0; i < kernel->constant_count; i++) {
        if (kernel->constants[i][0] == value) {
            return ~i;
        }
    }
    uint64_t *lanes = *APPEND(kernel->constants, kernel->constant_count);
    for (int lane = 0; lane < WARP; lane++) {
        lanes[lane] = value;
    }
    return -kernel->constant_count;
}

static bool sees_number(struct parser *p) {
    return sees(p, "-") || isdigit(*p->at->text);
}

static int64_t read_offset(struct parser *p) {
    return take(p, "+") ? read_integer(p) : 0;
}

static bool fits(struct type have, struct type want, bool may_be_wider) {
    if (have.kind == 'p' || want.kind == 'p') {
        return have.kind == want.kind;
    } else if (have.kind != 'b' && want.kind != 'b' && (have.kind == 'f') != (want.kind == 'f')) {
        return false;
    }
    return have.bits == want.bits || (may_be_wider && have.bits > want.bits && (have.kind != 'f' || want.kind != 'f'));
}

/*
 * The shape says what it must be: t, of the given type; T, that or wider; w, twice as wide; u, a .u32; p, a predicate;
 * m, as t, or a special register or a variable's address.
 */
int read_operand(struct parser *p, char shape, struct type type, bool written) {
    type = shape == 'p' ? type_named(".pred") : shape == 'u' ? type_named(".u32") : type;
    type.bits *= shape == 'w' ? 2 : 1;
    if (!written && sees_number(p)) {
        return constant(p, read_literal(p, type));
    }
    const char *name = next(p);
    int special = position_in("_ %tid.x %tid.y %tid.z %ntid.x %ntid.y %ntid.z %ctaid.x %ctaid.y %ctaid.z "
            "%nctaid.x %nctaid.y %nctaid.z %laneid %dynamic_smem_size", name);
    if (written ? special == SINK : special > SINK && (shape == 'T' || (shape == 'm' && type.bits <= 32))) {
        p->kernel->specials |= 1 << special;
        return special;
    }
    struct symbol *symbol = find(p, name);
    if (symbol->kind == VARIABLE && shape == 'm' && type.kind != 'f' && type.bits >= 32) {
        return constant(p, address_of(p, symbol) + read_offset(p));
    } else if (symbol->kind != REGISTER || !fits(symbol->type, type, shape == 'T')) {
        reject(p, "'%s' is not a register of the right type", name);
    }
    return symbol->index;
}

void read_operands(struct parser *p, struct instruction *in, const char *shape, int results) {
    for (int i = 0; shape[i]; i++) {
        if (i > 0) {
            expect(p, ",");
        }
        in->operands[i] = read_operand(p, shape[i], in->type, i < results);
    }
}

void read_address(struct parser *p, struct instruction *in) {
    expect(p, "[");
    struct symbol *symbol = find(p, next(p));
    in->base_mask = UINT64_MAX;
    if (symbol->kind == VARIABLE && (in->space == GENERIC || in->space == symbol->window.space)) {
        in->space = symbol->window.space;
        in->base = constant(p, address_of(p, symbol));
    } else if (symbol->kind == REGISTER && symbol->type.kind != 'f'
            && symbol->type.bits >= (in->space == GLOBAL || in->space == GENERIC ? 64 : 32)) {
        in->base = symbol->index;
        in->base_mask = ones(symbol->type.bits);
    } else {
        reject(p, "'%s' is not an address in this state space", symbol->name);
    }
    in->offset = read_offset(p);
    if (in->offset != (int32_t) in->offset) {
        reject(p, "the offset does not fit in 32 bits");
    }
    expect(p, "]");
}
