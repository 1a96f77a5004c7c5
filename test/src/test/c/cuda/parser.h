/* Reading PTX. Each kernel is decoded with its own copy of the functions and variables that it reaches. */
#pragma once

#include "ptx.h"

#define B64 ((struct type) {'b', 64})

struct token {
    const char *text; /* empty at the end */
    int line;
};

struct scope {
    struct scope *outer;
    int id;
};

struct symbol {
    struct symbol *next;
    const char *name;
    int scope;
    enum { REGISTER, REGISTER_RANGE, LABEL, VARIABLE, FUNCTION } kind;
    struct type type;
    int index; /* a register's, a range's length, or the instruction at a label or function */
    const struct token *declared;
    const struct kernel *user; /* the last kernel to place this variable or decode this function */
    struct window window;
    size_t alignment;
    const struct token *definition;
    bool is_entry, is_open;
    struct symbol **formals; /* the results, then the parameters */
    int result_count, formal_count, link;
};

struct parser {
    const char *text;
    struct token *tokens;
    const struct token *at;
    struct program *program;
    struct kernel *kernel;
    struct symbol *function;
    struct scope *scope, *function_scope;
    int scope_count;
    int block_start;  /* the first instruction after the last label */
    char opcode[128]; /* what is left to decode of it */
    uint64_t next_address;
    struct symbol *symbols[1 << 14];
    char *log;
    size_t log_bytes;
    CUresult result;
    jmp_buf escape;
};

/* An instruction that computes one register from others. Its shape is explained at read_operand. */
struct form {
    const char *names, *types, *shape;
    operation *compute;
};

/* tokens.c */
void *keep(struct parser *p, size_t bytes);
_Noreturn void reject(struct parser *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tokenize(struct parser *p);
const char *next(struct parser *p);
bool sees(struct parser *p, const char *text);
bool take(struct parser *p, const char *text);
void expect(struct parser *p, const char *text);
uint64_t read_integer(struct parser *p);
uint64_t read_literal(struct parser *p, struct type type);
struct type type_named(const char *name);
int position_in(const char *words, const char *word);

/* symbols.c */
struct symbol *find_in(struct parser *p, const struct scope *scope, const char *name);
struct symbol *find(struct parser *p, const char *name);
struct symbol *declare(struct parser *p, struct scope *scope, const char *name, int kind);
struct symbol *declare_register(struct parser *p, struct type type);
struct symbol *declare_variable(struct parser *p, enum space space, bool external);
uint64_t address_of(struct parser *p, struct symbol *variable);

/* operands.c */
int constant(struct parser *p, uint64_t value);
int read_operand(struct parser *p, char shape, struct type type, bool written);
void read_operands(struct parser *p, struct instruction *in, const char *shape, int results);
void read_address(struct parser *p, struct instruction *in);

/* parser.c */
void decode_function(struct parser *p, struct symbol *function);

/* decoder.c */
void decode_instruction(struct parser *p);

/* matrix_decoder.c */
bool decode_matrix_instruction(struct parser *p, struct instruction *in, const char *name);

/* modifiers.c */
int modifier(struct parser *p, const char *choices);
bool has(struct parser *p, const char *choices);
void require(struct parser *p, bool condition);
struct type last_type(struct parser *p);
bool read_rounding(struct parser *p, struct instruction *in, const char *names);

/* flow.c */
int emit(struct parser *p, struct instruction in);
void emit_step(struct parser *p, const struct instruction *whole, const char *name, int d, int a, int b, int c);
void decode_branch(struct parser *p, struct instruction *in);
void decode_call(struct parser *p, struct instruction *in);

/* arithmetic.c */
const struct form *find_form(const char *name, struct type type);

/* conversions.c */
operation *find_conversion(const struct instruction *in, bool rounds);
