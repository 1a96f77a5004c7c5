/* Tokens, literals and complaints, and the memory of a program. */
#include "parser.h"
#include <ctype.h>
#include <stdarg.h>

struct piece {
    struct piece *next;
    _Alignas(16) char bytes[];
};

void *grow(void *array, int count, size_t element_bytes) {
    if ((count & (count - 1)) == 0) {
        array = realloc(array, (count ? 2 * count : 1) * element_bytes);
    }
    memset((char *) array + count * element_bytes, 0, element_bytes);
    return array;
}

/* Returns zeroed memory that lasts as long as the program. */
void *keep(struct parser *p, size_t bytes) {
    struct piece *piece = calloc(1, sizeof *piece + bytes);
    piece->next = p->program->pieces;
    p->program->pieces = piece;
    return piece->bytes;
}

void free_program(struct program *program) {
    for (int i = 0; i < program->kernel_count; i++) {
        free(program->kernels[i].code);
        free(program->kernels[i].constants);
        free(program->kernels[i].windows);
    }
    for (struct piece *piece = program->pieces, *later; piece; piece = later) {
        later = piece->next;
        free(piece);
    }
    free(program->kernels);
    *program = (struct program) {0};
}

/* Blames the line of the last token that was read. */
void reject(struct parser *p, const char *format, ...) {
    char why[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    int line = p->at[p->at > p->tokens ? -1 : 0].line;
    const char *text = p->text;
    for (int i = 1; i < line; i++) {
        text = strchr(text, '\n') + 1;
    }
    text += strspn(text, " \t");
    snprintf(p->log, p->log_bytes, "line %d; error : %s: %.*s", line, why, (int) strcspn(text, "\n"), text);
    p->result = p->result ?: CUDA_ERROR_INVALID_PTX;
    longjmp(p->escape, 1);
}

static bool in_word(char c) {
    return isalnum((unsigned char) c) || (c && strchr("_$%.", c));
}

void tokenize(struct parser *p) {
    char *copy = keep(p, 2 * strlen(p->text) + 1);
    int count = 0, line = 1;
    for (const char *start = p->text, *end; *start; start = end) {
        bool blank = isspace((unsigned char) *start);
        end = start + 1;
        if (*start == '/' && (*end == '/' || *end == '*')) {
            const char *close = *end == '*' ? strstr(start + 2, "*/") : NULL;
            blank = close || *end == '/';
            end = close ? close + 2 : strchrnul(start, '\n');
        } else if (*start == '"') {
            end += strcspn(end, "\"\n");
            end += *end == '"';
        }
        while (in_word(*start) && (in_word(*end) || strncmp(end, "::", 2) == 0)) {
            end += *end == ':' ? 2 : 1;
        }
        if (!blank) {
            *APPEND(p->tokens, count) = (struct token) {copy, line};
            copy = (char *) mempcpy(copy, start, end - start) + 1;
        }
        for (; start < end; line += *start++ == '\n') {
            if (*start & 0x80) {
                *APPEND(p->tokens, count) = (struct token) {"", line};
                p->at = p->tokens + count;
                reject(p, "a character is not ASCII, which some drivers refuse even in a comment");
            }
        }
    }
    *APPEND(p->tokens, count) = (struct token) {"", line};
    p->at = p->tokens;
}

const char *next(struct parser *p) {
    if (!*p->at->text) {
        reject(p, "the text ends too soon");
    }
    return p->at++->text;
}

bool sees(struct parser *p, const char *text) {
    return strcmp(p->at->text, text) == 0;
}

bool take(struct parser *p, const char *text) {
    return sees(p, text) && next(p);
}

void expect(struct parser *p, const char *text) {
    if (!take(p, text)) {
        reject(p, "expected '%s' but found '%s'", text, next(p));
    }
}

uint64_t read_integer(struct parser *p) {
    bool negative = take(p, "-");
    const char *text = next(p);
    char *end;
    uint64_t value = strtoull(text, &end, 0);
    if (end == text || end[*end == 'U']) {
        reject(p, "'%s' is not an integer", text);
    }
    return negative ? -value : value;
}

uint64_t read_literal(struct parser *p, struct type type) {
    const char *text = p->at->text;
    int bits = strncasecmp(text, "0f", 2) == 0 ? 32 : strncasecmp(text, "0d", 2) == 0 ? 64 : 0;
    if (!bits && type.kind != 'f') {
        uint64_t value = read_integer(p);
        return type.kind == 'p' ? value != 0 : value;
    }
    next(p);
    char *end = NULL;
    uint64_t value = bits ? strtoull(text + 2, &end, 16) : 0;
    bool fits = type.kind == 'f' ? type.bits >= 32 : type.kind == 'b' && type.bits == bits;
    if (!fits || end != text + 2 + bits / 4 || *end) {
        reject(p, "'%s' is not a literal of type .%c%d", text, type.kind, type.bits);
    }
    return bits == type.bits ? value : bits == 32 ? double_bits(as_float(value)) : float_bits(as_double(value));
}

/* Returns the place of a word among words that spaces separate, or -1. */
int position_in(const char *words, const char *word) {
    size_t length = strlen(word);
    for (int position = 0; *words; position++) {
        const char *end = strchrnul(words, ' ');
        if ((size_t) (end - words) == length && memcmp(words, word, length) == 0) {
            return position;
        }
        words = end + (*end == ' ');
    }
    return -1;
}

/* The kind is 0 if there is no such type. */
struct type type_named(const char *name) {
    if (position_in(".b32 .b64 .s32 .s64 .u32 .u64 .f32 .f64 .b8 .b16 .s8 .s16 .u8 .u16 .f16", name) >= 0) {
        return (struct type) {name[1], atoi(name + 2)};
    }
    return (struct type) {strcmp(name, ".pred") == 0 ? 'p' : 0, 1};
}
