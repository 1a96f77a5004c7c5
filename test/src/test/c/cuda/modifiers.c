/* The modifiers of the opcode being decoded. Each is removed as it is understood. */
#include "parser.h"
#include <fenv.h>

/* Removes the first modifier that is among the choices, and returns its place there, or -1. */
int modifier(struct parser *p, const char *choices) {
    for (char *dot = strchr(p->opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        char *end = strchrnul(dot + 1, '.'), after = *end;
        *end = 0;
        int position = position_in(choices, dot + 1);
        *end = after;
        if (position >= 0) {
            memmove(dot, end, strlen(end) + 1);
            return position;
        }
    }
    return -1;
}

bool has(struct parser *p, const char *choices) {
    return modifier(p, choices) >= 0;
}

void require(struct parser *p, bool condition) {
    if (!condition) {
        reject(p, "the instruction is unknown, or not with these modifiers");
    }
}

struct type last_type(struct parser *p) {
    char *dot = strrchr(p->opcode, '.');
    struct type type = type_named(dot ?: "");
    require(p, dot && type.kind);
    *dot = 0;
    return type;
}

bool read_rounding(struct parser *p, struct instruction *in, const char *names) {
    int position = modifier(p, names);
    if (position >= 0) {
        in->rounding = (int[]) {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[position];
    }
    return position >= 0;
}
