/* Modules, functions and directives. */
#include "parser.h"

#define SPACES ".global .shared .local .const"

/* Skips a directive that does not change what a kernel computes. */
static bool skip_remark(struct parser *p) {
    int line = p->at->line;
    if (take(p, ".loc") || take(p, ".file")) {
        while (*p->at->text && p->at->line == line) {
            next(p);
        }
    } else if (take(p, ".pragma")) {
        while (*next(p) != ';') {}
    } else if (take(p, ".section")) {
        while (*next(p) != '}') {}
    } else {
        return false;
    }
    return true;
}

static bool read_variable(struct parser *p, bool external) {
    int space = position_in(SPACES, p->at->text);
    if (space >= 0) {
        next(p);
        declare_variable(p, space, external);
        expect(p, ";");
    }
    return space >= 0;
}

static void define_label(struct parser *p) {
    const char *name = next(p);
    struct symbol *label = find_in(p, p->function_scope, name);
    if (!label || label->kind != LABEL || label->definition) {
        label = declare(p, p->function_scope, name, LABEL);
    }
    label->definition = p->at;
    expect(p, ":");
    /* Until now the branches to it formed a chain, through their targets, of indices plus one. */
    for (int link = label->index; link;) {
        struct instruction *branch = &p->kernel->code[link - 1];
        link = branch->target;
        branch->target = p->kernel->length;
        branch->resolved = true;
    }
    p->block_start = label->index = p->kernel->length;
}

static void read_statements(struct parser *p) {
    while (!take(p, "}")) {
        if (take(p, "{")) {
            struct scope inner = {p->scope, ++p->scope_count};
            p->scope = &inner;
            read_statements(p);
            p->scope = inner.outer;
        } else if (take(p, ".reg") || take(p, ".param")) {
            /* A call's parameters are kept in registers, so each must be a scalar. */
            struct type type = type_named(next(p));
            do {
                declare_register(p, type);
            } while (take(p, ","));
            expect(p, ";");
        } else if (*p->at->text && *p->at[1].text == ':') {
            define_label(p);
        } else if (!skip_remark(p) && !read_variable(p, false)) {
            decode_instruction(p);
        }
    }
}

static void read_formals(struct parser *p, struct symbol *function) {
    if (!take(p, "(") || take(p, ")")) {
        return;
    }
    do {
        expect(p, function->is_entry || sees(p, ".param") ? ".param" : ".reg");
        if (function->is_entry) {
            address_of(p, declare_variable(p, PARAM, false));
            p->kernel->parameter_count++;
        } else {
            function->formals[function->formal_count++] = declare_register(p, type_named(next(p)));
        }
    } while (take(p, ","));
    expect(p, ")");
}

static void read_tuning(struct parser *p, struct kernel *kernel) {
    while (!sees(p, "{")) {
        if (skip_remark(p)) {
            continue;
        }
        if (take(p, ".explicitcluster")) {
            expect(p, ".reqnctapercluster");
            kernel->paired = read_integer(p) == 1 && take(p, ",") && read_integer(p) == 2 && take(p, ",") && read_integer(p) == 1;
            if (!kernel->paired || p->program->target < 90) {
                reject(p, "such clusters are not known");
            }
            continue;
        }
        int which = position_in(".maxntid .reqntid .maxnreg .minnctapersm", next(p));
        unsigned sizes[3] = {1, 1, 1}, count = 0;
        if (which < 0 || (which < 2 && kernel->max_threads)) {
            reject(p, "the directive is unknown, or at odds with an earlier one");
        }
        do {
            sizes[count++] = read_integer(p);
        } while (which < 2 && count < 3 && take(p, ","));
        kernel->max_threads = which < 2 ? sizes[0] * sizes[1] * sizes[2] : kernel->max_threads;
        kernel->max_registers = which == 2 ? sizes[0] : kernel->max_registers;
        if (which == 1) {
            memcpy(kernel->required, sizes, sizeof sizes);
        }
    }
}

/* Appends the function to the kernel's code. With no recursion, one set of registers serves all calls of it. */
void decode_function(struct parser *p, struct symbol *function) {
    const struct token *resume = p->at;
    struct symbol *caller = p->function;
    struct scope *scope = p->scope, *function_scope = p->function_scope;
    struct scope module = {0}, own = {&module, ++p->scope_count};
    struct kernel *kernel = p->kernel;
    p->at = function->definition;
    p->scope = p->function_scope = &own;
    p->function = function;
    function->user = kernel;
    function->is_open = true;
    function->link = kernel->register_count++;
    p->block_start = function->index = kernel->length;
    function->formal_count = 0;
    read_formals(p, function);
    function->result_count = function->formal_count;
    next(p);
    read_formals(p, function);
    if (function->is_entry) {
        read_tuning(p, kernel);
    }
    take(p, ".noreturn");
    expect(p, "{");
    read_statements(p);
    emit(p, (struct instruction) {.opcode = function->is_entry ? EXIT : RETURN, .operands = {function->link}});
    for (int i = function->index; i < kernel->length; i++) {
        if (kernel->code[i].opcode == BRANCH && !kernel->code[i].resolved) {
            for (p->at = function->definition; p->at++->line < kernel->code[i].line;) {}
            reject(p, "the label is not defined");
        }
    }
    function->is_open = false;
    p->at = resume;
    p->scope = scope;
    p->function_scope = function_scope;
    p->function = caller;
}

/* Notes where a function is. Returns NULL for a prototype. */
static struct symbol *skim_function(struct parser *p, bool is_entry) {
    const struct token *start = p->at;
    while (*start->text == '(' && *next(p) != ')') {}
    const char *name = next(p);
    struct symbol *function = find_in(p, p->scope, name);
    if (!function || function->kind != FUNCTION || function->definition) {
        function = declare(p, p->scope, name, FUNCTION);
    }
    while (!take(p, "{")) {
        if (!skip_remark(p) && *next(p) == ';') {
            return NULL;
        }
    }
    function->definition = start;
    function->is_entry = is_entry;
    function->formals = keep(p, (p->at - start) * sizeof *function->formals);
    for (int depth = 1; depth > 0;) {
        char c = *next(p);
        depth += (c == '{') - (c == '}');
    }
    return function;
}

static void read_header(struct parser *p, int newest_version, int capability) {
    int major, minor;
    expect(p, ".version");
    if (sscanf(next(p), "%d.%d", &major, &minor) != 2) {
        reject(p, "the version is malformed");
    } else if ((p->program->version = 10 * major + minor) > newest_version) {
        p->result = CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
        reject(p, "the newest version that this driver takes is %d.%d", newest_version / 10, newest_version % 10);
    }
    expect(p, ".target");
    char suffix = 0;
    if (sscanf(next(p), "sm_%d%c", &p->program->target, &suffix) < 1 || p->program->target > capability
            || (suffix && p->program->target != capability)) {
        reject(p, "the device is an sm_%d", capability);
    } else if (take(p, ",")) {
        expect(p, sees(p, "debug") ? "debug" : "texmode_independent");
    }
    expect(p, ".address_size");
    expect(p, "64");
}

static void decode_kernel(struct parser *p, struct symbol *function, struct kernel *kernel) {
    *(p->kernel = kernel) = (struct kernel) {.name = function->name, .register_count = SPECIALS};
    decode_function(p, function);
    p->at = function->declared;
    if (kernel->shared_bytes > DEFAULT_SHARED_BYTES || kernel->local_bytes > 512 << 10
            || kernel->parameter_bytes > (p->program->version >= 81 ? 32764 : 4352)) {
        reject(p, "there is too much shared, local or parameter data");
    }
    kernel->local_bytes = ROUND_UP(kernel->local_bytes, 16);
}

static void read_module(struct parser *p) {
    size_t most = 1;
    for (const struct token *token = p->at; *token->text; token++) {
        most += position_in(".entry .func", token->text) >= 0;
    }
    struct symbol **functions = keep(p, most * sizeof *functions), **end = functions;
    while (*p->at->text) {
        bool external = take(p, ".extern");
        if (!external && !take(p, ".visible")) {
            take(p, ".weak");
        }
        if (sees(p, ".entry") || sees(p, ".func")) {
            *end = skim_function(p, strcmp(next(p), ".entry") == 0);
            end += *end != NULL;
        } else if (!skip_remark(p) && !read_variable(p, external)) {
            reject(p, "'%s' is not a known directive", next(p));
        }
    }
    p->program->kernels = calloc(most, sizeof *p->program->kernels);
    for (struct symbol **function = functions; function < end; function++) {
        if ((*function)->is_entry) {
            decode_kernel(p, *function, &p->program->kernels[p->program->kernel_count++]);
        }
    }
}

CUresult parse_ptx(const char *text, int newest_version, int capability, struct program *out, char *log, size_t log_bytes) {
    struct scope module = {0};
    struct parser *p = calloc(1, sizeof *p);
    *out = (struct program) {0};
    p->text = text;
    p->program = out;
    p->scope = &module;
    p->log = log;
    p->log_bytes = log_bytes;
    if (setjmp(p->escape) == 0) {
        tokenize(p);
        read_header(p, newest_version, capability);
        read_module(p);
    } else {
        free_program(out);
    }
    CUresult result = p->result;
    free(p->tokens);
    free(p);
    return result;
}
