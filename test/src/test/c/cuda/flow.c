/* Emitting instructions, and decoding branches and calls. */
#include "parser.h"

int emit(struct parser *p, struct instruction in) {
    in.line = p->at[-1].line;
    *APPEND(p->kernel->code, p->kernel->length) = in;
    return p->kernel->length - 1;
}

/* Emits a step of an instruction that takes several, under its guard. */
void emit_step(struct parser *p, const struct instruction *whole, const char *name, int d, int a, int b, int c) {
    emit(p, (struct instruction) {.compute = find_form(name, B64)->compute, .operands = {d, a, b, c},
            .guard = whole->guard, .negated = whole->negated});
}

void decode_branch(struct parser *p, struct instruction *in) {
    const char *name = next(p);
    struct symbol *label = find_in(p, p->function_scope, name) ?: declare(p, p->function_scope, name, LABEL);
    require(p, label->kind == LABEL);
    in->opcode = BRANCH;
    in->target = label->index;
    in->resolved = label->definition;
    if (!in->resolved) {
        label->index = p->kernel->length + 1;
    }
}

/* Reads a list in parentheses, and copies it to or from the callee's registers. */
static void pass(struct parser *p, const struct instruction *call, struct symbol **formals, int count, bool results) {
    expect(p, "(");
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            expect(p, ",");
        }
        int actual = read_operand(p, 't', formals[i]->type, results), formal = formals[i]->index;
        emit_step(p, call, "mov", results ? actual : formal, results ? formal : actual, 0, 0);
    }
    expect(p, ")");
}

void decode_call(struct parser *p, struct instruction *in) {
    const struct token *results = sees(p, "(") ? p->at : NULL;
    if (results) {
        while (*next(p) != ')') {}
        expect(p, ",");
    }
    struct symbol *callee = find(p, next(p));
    if (callee->kind != FUNCTION || !callee->definition || callee->is_entry || callee->is_open) {
        reject(p, "'%s' is not a defined .func, or is recursive", callee->name);
    } else if (callee->user != p->kernel) {
        int skip = emit(p, (struct instruction) {.opcode = BRANCH, .resolved = true});
        decode_function(p, callee);
        p->kernel->code[skip].target = p->kernel->length;
    }
    if (callee->formal_count > callee->result_count || sees(p, ",")) {
        expect(p, ",");
        pass(p, in, callee->formals + callee->result_count, callee->formal_count - callee->result_count, false);
    }
    in->opcode = CALL;
    in->target = callee->index;
    in->operands[0] = callee->link;
    p->block_start = emit(p, *in);
    if (results || callee->result_count) {
        const struct token *end = p->at;
        p->at = results ?: end;
        pass(p, in, callee->formals, callee->result_count, true);
        p->at = end;
    }
}
