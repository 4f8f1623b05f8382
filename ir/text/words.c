/* The tables of keywords, and the conversion of types and numbers to and from text. A float is printed
 * with the fewest digits that read back as the same bits. */
#include "ir/text/words.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/float.h"
#include "ir/signature.h"

const char *const ir_stage_words[] = {"kernel",   "vertex",   "tess_control", "tess_evaluation",
                                      "geometry", "fragment", "compute",      NULL};
const char *const ir_mode_words[] = {"output_vertices", "domain",      "spacing",  "winding", "point_mode",
                                     "invocations",     "output_size", "captures", NULL};
_Static_assert(COUNT_OF(ir_mode_words) == IR_MODE_COUNT + 1, "each mode needs a word");
const char *const ir_flag_words[] = {"precise",     "read_only",   "safe",    "unroll",
                                     "dont_unroll", "mediump",     "partial", "watched",
                                     "volatile",    "strip_mined", NULL};

static const char *const bool_words[] = {"false", "true", NULL};
static const char *const interpolation_words[] = {
    "smooth", "flat", "no_perspective", "smooth_centroid", "no_perspective_centroid", NULL};
static const char *const shape_words[] = {"1d",       "2d",       "3d",         "cube", "1d_array",
                                          "2d_array", "3d_array", "cube_array", NULL};
static const char *const extra_words[] = {"plain", "reference", "min_lod", "reference_min_lod", NULL};
static const char *const builtin_words[] = {"position",        "point_size",
                                            "vertex_index",    "instance_index",
                                            "base_vertex",     "base_instance",
                                            "draw_index",      "view_index",
                                            "frag_coord",      "front_facing",
                                            "point_coord",     "frag_depth",
                                            "frag_stencil",    "sample_index",
                                            "sample_position", "sample_mask",
                                            "workgroup_id",    "workgroup_count",
                                            "local_index",     "primitive_id",
                                            "layer",           "viewport_index",
                                            "invocation_id",   "patch_vertices",
                                            "tess_coord",      NULL};
_Static_assert(COUNT_OF(builtin_words) == IR_BUILTIN_COUNT + 1, "each built-in needs a word");
static const char *const combiner_words[] = {"iadd", "imin", "imax", "umin",     "umax",
                                             "and",  "or",   "xor",  "imul",     "fadd",
                                             "fmul", "fmin", "fmax", "exchange", "compare_exchange",
                                             NULL};
_Static_assert(COUNT_OF(combiner_words) == IR_COMBINER_COUNT + 1, "each combiner needs a word");
static const char *const io_words[] = {"input", "output", "patch", NULL};
static const char *const scope_words[] = {"wave", "workgroup", "device", NULL};
static const char *const scan_words[] = {"inclusive", "exclusive", NULL};

const char *const *ir_immediate_words(ir_op op, unsigned index)
{
    static const char *const *const words[IR_OP_COUNT][IR_MAX_IMMEDIATES] = {
        [IR_OP_REDUCE][0] = combiner_words,
        [IR_OP_SCAN] = {combiner_words, scan_words},
        [IR_OP_ATOMIC] = {combiner_words, scope_words},
        [IR_OP_ATOMIC_SHARED][0] = combiner_words,
        [IR_OP_ATOMIC_BUFFER][0] = combiner_words,
        [IR_OP_ATOMIC_IMAGE][0] = combiner_words,
        [IR_OP_FENCE][0] = scope_words,
        [IR_OP_LOAD_INPUT][2] = interpolation_words,
        [IR_OP_INTERPOLATE][2] = interpolation_words,
        [IR_OP_LOAD_IO][0] = io_words,
        [IR_OP_STORE_IO][0] = io_words,
        [IR_OP_LOAD_BUILTIN][0] = builtin_words,
        [IR_OP_STORE_BUILTIN][0] = builtin_words,
        [IR_OP_SAMPLE] = {shape_words, extra_words},
        [IR_OP_SAMPLE_LOD] = {shape_words, extra_words},
        [IR_OP_SAMPLE_GRAD] = {shape_words, extra_words},
        [IR_OP_GATHER] = {shape_words, extra_words},
        [IR_OP_QUERY_LOD][0] = shape_words,
        [IR_OP_FETCH_SAMPLE][0] = shape_words,
        [IR_OP_FETCH][0] = shape_words,
        [IR_OP_IMAGE_SIZE][0] = shape_words,
    };
    return words[op][index];
}

int ir_find_word(const char *const *words, const char *word)
{
    for (int i = 0; words && words[i]; i++) {
        if (strcmp(words[i], word) == 0)
            return i;
    }
    return -1;
}

ir_word ir_type_word(ir_type type)
{
    ir_word word = {"bool"};
    if (!ir_type_is_bool(type))
        snprintf(word.text, sizeof word.text, "%c%u", ir_type_is_float(type) ? 'f' : 'i', ir_type_bits(type));
    size_t length = strlen(word.text);
    if (ir_type_count(type) > 1)
        snprintf(word.text + length, sizeof word.text - length, "x%u", ir_type_count(type));
    return word;
}

ir_type ir_type_from_word(const char *word)
{
    const char *x = strchr(word, 'x');
    unsigned long count = x ? strtoul(x + 1, NULL, 10) : 1;
    if (!word[0] || count < 1 || count > IR_MAX_COMPONENTS)
        return IR_VOID;
    unsigned bits = strtoul(word + 1, NULL, 10) & IR_BITS_MASK;
    ir_type scalar = word[0] == 'b' ? IR_BOOL : bits | (word[0] == 'f' ? IR_KIND_FLOAT : IR_KIND_INT);
    ir_type type = ir_type_vector(scalar, count);
    return ir_type_is_valid(type) && strcmp(ir_type_word(type).text, word) == 0 ? type : IR_VOID;
}

/* The fewest digits that read back as the same bits. */
static ir_word float_word(uint64_t encoding, unsigned bits)
{
    ir_word word;
    double value = ir_float_decode(encoding, bits);
    if (fabs(value) < 1e9 && value == trunc(value)) {
        snprintf(word.text, sizeof word.text, "%.1f", value);
        return word;
    }
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(word.text, sizeof word.text, fabs(value) < 1e9 ? "%.*g" : "%.*e", digits, value);
        if (ir_float_encode(strtod(word.text, NULL), bits) == encoding)
            break;
    }
    return word;
}

ir_word ir_number_word(ir_type type, uint64_t bits)
{
    ir_word word;
    unsigned size = ir_type_bits(type);
    if (ir_type_is_bool(type))
        snprintf(word.text, sizeof word.text, "%s", bool_words[bits & 1]);
    else if (ir_type_is_int(type))
        snprintf(word.text, sizeof word.text, "%" PRId64, sign_extend(bits, size));
    else if (isnan(ir_float_decode(bits, size)))
        snprintf(word.text, sizeof word.text, "0x%" PRIx64, bits);
    else
        word = float_word(bits, size);
    return word;
}

static bool is_hex(const char *word)
{
    return strncmp(word + (word[0] == '-'), "0x", 2) == 0 && !strchr(word, 'p');
}

static bool integer_from_word(const char *word, unsigned size, uint64_t *bits)
{
    bool negative = word[0] == '-';
    const char *digits = word + negative;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, is_hex(word) ? 16 : 10);
    *bits = (negative ? -magnitude : magnitude) & bit_mask(size);
    return digits[0] >= '0' && digits[0] <= '9' && !*end && !errno &&
           magnitude <= (negative ? bit_mask(size - 1) + 1 : bit_mask(size));
}

bool ir_number_from_word(const char *word, ir_type type, uint64_t *bits)
{
    unsigned size = ir_type_bits(type);
    if (ir_type_is_bool(type)) {
        int index = ir_find_word(bool_words, word);
        *bits = index == 1;
        return index >= 0;
    }
    if (ir_type_is_int(type) || is_hex(word))
        return integer_from_word(word, size, bits);
    char *end;
    double value = strtod(word, &end);
    *bits = isnan(value) ? ir_float_canonical_nan(size) : ir_float_encode(value, size);
    return end != word && !*end;
}

ir_type ir_number_type(const char *word)
{
    if (ir_find_word(bool_words, word) >= 0)
        return IR_BOOL;
    return is_hex(word) || word[strspn(word, "-0123456789")] == '\0' ? IR_I32 : IR_F32;
}
