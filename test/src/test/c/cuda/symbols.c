/* Names, their scopes, and the addresses of variables. */
#include "parser.h"
#include <ctype.h>

/* Variables lie this far apart, whatever their spaces, so that overrunning one or mistaking its space faults. */
#define GAP (1 << 18)
#define GLOBAL_VARIABLES (UINT64_C(1) << 52)

static struct symbol **bucket(struct parser *p, const struct scope *scope, const char *name) {
    unsigned hash = scope->id;
    while (*name) {
        hash = hash * 31 + *name++;
    }
    return &p->symbols[hash % LENGTH(p->symbols)];
}

struct symbol *find_in(struct parser *p, const struct scope *scope, const char *name) {
    struct symbol *symbol = *bucket(p, scope, name);
    while (symbol && (symbol->scope != scope->id || strcmp(symbol->name, name) != 0)) {
        symbol = symbol->next;
    }
    return symbol;
}

struct symbol *declare(struct parser *p, struct scope *scope, const char *name, int kind) {
    if (!(isalpha(*name) || (strchr("_$%", *name) && name[1])) || strpbrk(name + 1, ".%")) {
        reject(p, "'%s' is not a name", name);
    } else if (find_in(p, scope, name)) {
        reject(p, "'%s' is declared twice", name);
    }
    struct symbol *symbol = keep(p, sizeof *symbol), **first = bucket(p, scope, name);
    *symbol = (struct symbol) {.next = *first, .name = name, .scope = scope->id, .kind = kind, .declared = p->at};
    return *first = symbol;
}

/* A register of a range such as %r<9> gets its row when it is first named. */
struct symbol *find(struct parser *p, const char *name) {
    int stem = strlen(name);
    while (stem > 0 && isdigit(name[stem - 1])) {
        stem--;
    }
    for (struct scope *scope = p->scope; scope; scope = scope->outer) {
        struct symbol *symbol = find_in(p, scope, name);
        if (symbol && symbol->declared <= p->at) {
            return symbol;
        }
        char key[stem + 2];
        strcpy(mempcpy(key, name, stem), "<");
        struct symbol *range = name[stem] ? find_in(p, scope, key) : NULL;
        if (range && atol(name + stem) < range->index) {
            symbol = declare(p, scope, name, REGISTER);
            symbol->type = range->type;
            symbol->index = p->kernel->register_count++;
            return symbol;
        }
    }
    reject(p, "'%s' is not declared", name);
}

struct symbol *declare_register(struct parser *p, struct type type) {
    const char *name = next(p);
    bool ranged = take(p, "<");
    if (!type.kind) {
        reject(p, "the type is unknown");
    } else if (ranged) {
        name = strcat(strcpy(keep(p, strlen(name) + 2), name), "<");
    }
    struct symbol *symbol = declare(p, p->scope, name, ranged ? REGISTER_RANGE : REGISTER);
    symbol->type = type;
    symbol->index = ranged ? (int) read_integer(p) : p->kernel->register_count++;
    if (ranged) {
        expect(p, ">");
    }
    return symbol;
}

static void read_initializer(struct parser *p, struct window *window, struct type type) {
    bool listed = take(p, "{");
    size_t filled = 0, step = type.bits / 8;
    do {
        uint64_t value = read_literal(p, type);
        if (filled == window->bytes) {
            reject(p, "there are more values than elements");
        }
        memcpy(window->host + filled, &value, step);
        filled += step;
    } while (listed && take(p, ","));
    if (listed) {
        expect(p, "}");
    }
}

/* Reads what follows the state space. */
struct symbol *declare_variable(struct parser *p, enum space space, bool external) {
    size_t alignment = take(p, ".align") ? read_integer(p) : 0, count = 1, pointee_alignment = 0;
    struct type type = type_named(next(p));
    while (space == PARAM && *p->at->text == '.') {
        const char *attribute = next(p);
        if (strstr(attribute, ".shared") || strstr(attribute, ".const")) {
            reject(p, "only OpenCL can pass a pointer to shared or constant memory");
        } else if (strstr(attribute, ".align")) {
            pointee_alignment = read_integer(p);
        }
    }
    struct symbol *variable = declare(p, p->scope, next(p), VARIABLE);
    if (take(p, "[")) {
        count = sees(p, "]") ? 0 : read_integer(p);
        expect(p, "]");
    }
    if (type.bits < 8 || (alignment & (alignment - 1)) || count > INT32_MAX || external != (count == 0)
            || (external && space != SHARED)) {
        reject(p, "the type, alignment or length is wrong");
    }
    variable->alignment = alignment > type.bits / 8u ? alignment : type.bits / 8u;
    variable->window = (struct window) {.space = space, .bytes = count * type.bits / 8, .dynamic = external,
            .pointee_alignment = pointee_alignment};
    if (space == GLOBAL || space == CONST) {
        variable->window.host = keep(p, variable->window.bytes);
        if (take(p, "=")) {
            read_initializer(p, &variable->window, type);
        }
    }
    if (space == CONST && (p->program->const_bytes += variable->window.bytes) > 64 << 10) {
        reject(p, "there is more than 64 KiB of constant data");
    }
    return variable;
}

/* Gives the variable a place in the kernel, if it has none. It is no better aligned than it asked to be. */
uint64_t address_of(struct parser *p, struct symbol *variable) {
    struct kernel *kernel = p->kernel;
    struct window *window = &variable->window;
    if (variable->user == kernel) {
        return window->start;
    }
    variable->user = kernel;
    size_t *used = window->space == SHARED ? &kernel->shared_bytes : window->space == LOCAL ? &kernel->local_bytes
            : window->space == PARAM ? &kernel->parameter_bytes : NULL;
    if (used && !window->dynamic) {
        window->offset = ROUND_UP(*used, variable->alignment);
        *used = window->offset + window->bytes;
    }
    if (!window->start) {
        window->start = p->next_address += GAP;
        window->start += window->space == PARAM ? window->offset : variable->alignment;
        window->start += window->space == GLOBAL ? GLOBAL_VARIABLES : 0;
        p->next_address += ROUND_UP(window->bytes, GAP);
    }
    *APPEND(kernel->windows, kernel->window_count) = *window;
    return window->start;
}
