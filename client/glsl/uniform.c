/* Uniforms outside blocks, which Vulkan does not have. Each becomes a variable or gets a block.
 *
 *   uniform float time, speed = 2., gain;  ->  float time = float(iTime); float speed = 2.;
 *                                              uniform tilewave_block_0 { float gain; };
 */
#include <math.h>
#include <stdlib.h>

#include "client/glsl/bindings.h"
#include "client/glsl/dialect.h"

/* Of GLSL Sandbox, glslViewer and their kin, and standard inputs that are declared with another type. A
 * scalar or a vec4 converts to any scalar or vector. */
static const struct {
    const char *names, *value;
    bool is_for_lone_shaders; /* a scene file has a real camera, and real vertices */
} supplied[] = {
    {"time u_time iTime", "iTime", false},
    {"resolution u_resolution iResolution", "vec4(iResolution, 1)", false},
    {"u_mouse iMouse", "iMouse", false},
    {"mouse", "iMouse / iResolution.xyxy", false},
    {"u_delta iTimeDelta", "iTimeDelta", false},
    {"u_date iDate", "iDate", false},
    {"u_frame iFrame", "iFrame", false},
    {"iFrameRate", "iFrameRate", false},
    {"iSampleRate", "iSampleRate", false},
    {"u_tex0Resolution", "vec4(iChannelResolution[0], 1)", false},
    {"u_tex1Resolution", "vec4(iChannelResolution[1], 1)", false},
    {"u_tex2Resolution", "vec4(iChannelResolution[2], 1)", false},
    {"u_tex3Resolution", "vec4(iChannelResolution[3], 1)", false},
    {"surfaceSize", "vec4(iResolution / iResolution.y, 1)", false},
    {"surfacePosition", "vec4((gl_FragCoord.xy - .5 * iResolution.xy) / iResolution.y, 0, 1)", false},
    {"u_camera", "vec4(tilewave_eye, 1)", true},
    {"u_cameraDistance", "length(tilewave_eye)", true},
    {"v_position", "vec4(2. * gl_FragCoord.xy / iResolution.xy - 1., 0, 1)", true},
    {"v_normal", "vec4(0, 0, 1, 0)", true},
    {"v_color", "vec4(1)", true},
};

static const char backbuffer_names[] = "backbuffer backBuffer u_backbuffer";

/* One name of a declaration, with what follows it. */
typedef struct declarator {
    const declaration *decl;
    glsl_token name;
    glsl_token bracket; /* the `[` of an array, wherever it stands; or empty */
    glsl_token equals;  /* or, without an initialiser, the same as `last` */
    glsl_token last;    /* the comma or semicolon */
} declarator;

static const char *supplied_value(const glsl_unit *u, glsl_token name)
{
    name = dialect_current_name(name);
    for (size_t i = 0; i < COUNT_OF(supplied); i++) {
        if (glsl_token_in(name, supplied[i].names) &&
            (!supplied[i].is_for_lone_shaders || u->request->purpose == GLSL_FOR_PICTURE))
            return supplied[i].value;
    }
    return NULL;
}

bool uniform_is_supplied(const glsl_unit *u, glsl_token name)
{
    return supplied_value(u, name) != NULL;
}

bool uniform_parse(const glsl_unit *u, glsl_token first, declaration *out)
{
    glsl_token storage =
        glsl_token_is(first, "layout") ? glsl_past_brackets(glsl_code_after(first), "(", ")") : first;
    if (!glsl_token_in(storage, "uniform varying in"))
        return false;
    *out = (declaration){
        .first = first, .storage = storage, .precision = {"", 0}, .type = glsl_code_after(storage)};
    if (glsl_token_in(out->type, "lowp mediump highp")) {
        out->precision = out->type;
        out->type = glsl_code_after(out->type);
    }
    out->name = glsl_past_brackets(glsl_code_after(out->type), "[", "]");
    if (!glsl_token_in(glsl_code_after(out->name), "; , = [") || !glsl_token_is_word(out->type) ||
        !glsl_token_is_word(out->name))
        return false;
    /* A vec2 of any name is a real input, which runs from 0 to 1. */
    bool is_supplied_varying = glsl_token_is(out->name, "surfacePosition") ||
                               (glsl_token_in(out->name, "v_position v_normal v_color") &&
                                !glsl_token_is(out->type, "vec2") && uniform_is_supplied(u, out->name));
    if (!glsl_token_is(storage, "uniform") && !is_supplied_varying)
        return false;
    glsl_token last = glsl_find_outside(out->name, ";");
    out->end = last.start + last.length;
    return true;
}

bool uniform_is_opaque(const declaration *decl)
{
    static const char *const kinds[] = {"sampler", "image", "texture", "subpassInput",
                                        "accelerationStructure"};
    const char *type = decl->type.start;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i]);
        if (strncmp(type, kinds[i], length) == 0 ||
            (strchr("iu", *type) && strncmp(type + 1, kinds[i], length) == 0))
            return true;
    }
    return false;
}

static declarator read_declarator(const declaration *decl, glsl_token name)
{
    glsl_token after_name = glsl_code_after(name), after_type = glsl_code_after(decl->type);
    declarator one = {decl, name, {"", 0}, glsl_find_outside(name, "= , ;"), glsl_find_outside(name, ", ;")};
    if (glsl_token_is(after_name, "[") || glsl_token_is(after_type, "["))
        one.bracket = glsl_token_is(after_name, "[") ? after_name : after_type;
    return one;
}

static const char *location_of(const translator *t, const declarator *one)
{
    return dialect_location(t->unit, t->dialect->text, one->name.start);
}

#define WRITE(t, ...) text_print(&(t)->unit->scratch, (t)->out, __VA_ARGS__)

/* As translate_words, but on one line. */
static void write_flat(translator *t, const char *start, const char *end)
{
    for (glsl_token token = glsl_code_at(start); token.start < end; token = glsl_code_after(token)) {
        translate_words(t, token.start, token.start + token.length);
        WRITE(t, " ");
    }
}

/* The precision, the type, the name and any array size. */
static void write_variable(translator *t, const declarator *one)
{
    const declaration *decl = one->decl;
    WRITE(t, "%.*s ", GLSL_SPELL(decl->precision));
    write_flat(t, decl->type.start, decl->name.start);
    translate_words(t, one->name.start, one->equals.start);
}

static bool suits(double value, char scalar)
{
    if (scalar == 'f' || scalar == 'd')
        return true;
    double low = scalar == 'i' ? INT32_MIN : 0, high = scalar == 'i'   ? INT32_MAX
                                                       : scalar == 'u' ? UINT32_MAX
                                                                       : 1;
    return value >= low && value <= high && value == floor(value);
}

/* How many numbers a setting needs; 0 where only the compiler can tell. */
static size_t count_components(const declarator *one, value_type type)
{
    if (!one->bracket.length)
        return type.components;
    glsl_token size = glsl_code_after(one->bracket);
    return glsl_token_is(glsl_code_after(size), "]") ? type.components * strtoul(size.start, NULL, 0) : 0;
}

static bool check_setting(const translator *t, const declarator *one, const char *setting,
                          const glsl_numbers *numbers)
{
    glsl_token spelt = one->decl->type;
    value_type type = dialect_value_type(spelt);
    tw_error *error = t->unit->error;
    size_t wanted = count_components(one, type);
    bool ok =
        type.components || error_set(error, "only scalars, vectors, matrices and arrays of them can be set");
    if (ok && (wanted ? numbers->count != wanted : numbers->count % type.components != 0))
        ok = error_set(error, "expected %zu number%s for this %.*s%s, not %zu",
                       wanted ? wanted : type.components, wanted == 1 ? "" : "s", GLSL_SPELL(spelt),
                       one->bracket.length ? " array" : "", numbers->count);
    for (size_t i = 0; ok && i < numbers->count; i++)
        ok = suits(numbers->values[i], type.scalar) ||
             error_set(error, "%.10g does not fit the type %.*s", numbers->values[i], GLSL_SPELL(spelt));
    return ok || error_wrap(error, "%s: --set %.200s: ", location_of(t, one), setting);
}

static void write_numbers(translator *t, const declarator *one, const glsl_numbers *numbers)
{
    glsl_token spelt = one->decl->type;
    value_type type = dialect_value_type(spelt);
    WRITE(t, " = %s", one->bracket.length ? "{" : "");
    for (size_t i = 0; i < numbers->count; i++) {
        double value = numbers->values[i];
        WRITE(t, "%s", i ? ", " : "");
        if (i % type.components == 0)
            WRITE(t, "%.*s(", GLSL_SPELL(spelt));
        /* glslang folds constants as doubles, so a float is rounded here. */
        if (type.scalar == 'f' || type.scalar == 'd')
            WRITE(t, "%.17e%s", type.scalar == 'f' ? (float)value : value, type.scalar == 'd' ? "lf" : "");
        else
            WRITE(t, "%uu", (uint32_t)(int64_t)value);
        WRITE(t, "%s", (i + 1) % type.components ? "" : ")");
    }
    WRITE(t, "%s; ", one->bracket.length ? "}" : "");
}

/* u_tex2 and texture2 are channel 2. Samplers without a number take the channels in turn. */
static unsigned choose_binding(translator *t, glsl_token name)
{
    unsigned digit = (unsigned)(name.start[name.length - 1] - '0');
    if (glsl_token_in(name, backbuffer_names))
        return BINDING_BACKBUFFER;
    /* A buffer past the last gets a binding that nothing fills, and is refused for that. */
    glsl_token stem = {name.start, name.length - 1};
    if (t->unit->draws_buffers && digit < 10 && glsl_token_is(stem, "u_buffer"))
        return BINDING_FIRST_BUFFER + digit < BINDING_FIRST_DOUBLE_BUFFER
                   ? BINDING_OF_TEXTURE(BINDING_FIRST_BUFFER + digit)
                   : BINDING_STORAGE;
    if (t->unit->draws_buffers && digit < 10 && glsl_token_is(stem, "u_doubleBuffer"))
        return BINDING_OF_TEXTURE(BINDING_FIRST_DOUBLE_BUFFER + digit);
    return digit < BINDING_CHANNEL_COUNT ? digit : t->sampler_count++ % BINDING_CHANNEL_COUNT;
}

static void write_sampler(translator *t, const declarator *one)
{
    const declaration *decl = one->decl;
    if (decl->first.start != decl->storage.start)
        write_flat(t, decl->first.start, decl->storage.start);
    else if (t->unit->request->purpose == GLSL_FOR_PICTURE)
        WRITE(t, "layout(binding = %u) ", choose_binding(t, one->name));
    WRITE(t, "uniform ");
    write_variable(t, one);
    WRITE(t, "; ");
}

static void write_block(translator *t, const declarator *one)
{
    WRITE(t, "uniform tilewave_block_%u { ", t->block_count++);
    write_variable(t, one);
    WRITE(t, "; }; ");
}

static void warn_of_zero(translator *t, const declarator *one, const char *name)
{
    glsl_unit *u = t->unit;
    if (u->result.warnings.count < GLSL_MAX_SETTINGS && dialect_value_type(one->decl->type).scalar)
        array_push(&u->scratch, &u->result.warnings,
                   arena_printf(&u->scratch, "the uniform '%s' is 0; give it a value with --set %s=VALUE",
                                name, name));
}

/* For a uniform that has no setting. */
static void write_default(translator *t, const declarator *one, const char *name)
{
    const glsl_request *request = t->unit->request;
    value_type type = dialect_value_type(one->decl->type);
    const char *value =
        type.scalar && !type.is_matrix && !one->bracket.length ? supplied_value(t->unit, one->name) : NULL;
    bool has_initialiser = glsl_token_is(one->equals, "=") && request->purpose != GLSL_FOR_COMPILER;
    if ((request->given && glsl_token_in(one->name, request->given)) ||
        (!value && !has_initialiser && request->purpose != GLSL_FOR_PICTURE)) {
        write_block(t, one);
        return;
    }
    write_variable(t, one);
    if (value) {
        WRITE(t, " = %.*s(%s)", GLSL_SPELL(one->decl->type), value);
    } else if (has_initialiser) {
        translate_words(t, one->equals.start, one->last.start);
    } else {
        WRITE(t, " = {}");
        warn_of_zero(t, one, name);
    }
    WRITE(t, "; ");
}

static bool write_declarator(translator *t, const declarator *one)
{
    glsl_unit *u = t->unit;
    bool is_input = dialect_input_type(one->name);
    if (is_input && !dialect_own_role(t->dialect, one->name))
        return true; /* the prelude has it */
    if (uniform_is_opaque(one->decl)) {
        write_sampler(t, one);
        return true;
    }
    const char *name = arena_printf(&u->scratch, "%.*s", GLSL_SPELL(one->name));
    glsl_numbers numbers;
    const char *setting = is_input ? NULL : glsl_settings_take(u->request->settings, name, u->use, &numbers);
    if (setting && !check_setting(t, one, setting, &numbers))
        return false;
    if (!setting) {
        write_default(t, one, name);
    } else if (u->request->purpose == GLSL_FOR_SCENE_FILE) {
        write_block(t, one);
    } else {
        write_variable(t, one);
        write_numbers(t, one, &numbers);
    }
    return true;
}

static size_t count_lines(const char *start, const char *end)
{
    size_t count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

/* Ends as many lines in the output since `*mark` as the source has from `*start` to `end`, and moves both on.
 */
static void catch_up(translator *t, const char **start, const char *end, size_t *mark)
{
    size_t lines = count_lines(*start, end);
    for (size_t written = count_lines(t->out->data + *mark, t->out->data + t->out->count); written < lines;
         written++)
        WRITE(t, "\n");
    *start = end;
    *mark = t->out->count;
}

bool uniform_translate(translator *t, const declaration *decl)
{
    const char *start = decl->first.start;
    size_t mark = t->out->count;
    for (glsl_token name = decl->name; name.start < decl->end;) {
        declarator one = read_declarator(decl, name);
        catch_up(t, &start, name.start, &mark);
        if (!write_declarator(t, &one))
            return false;
        name = glsl_code_after(one.last);
        if (!one.last.length)
            break;
    }
    catch_up(t, &start, decl->end, &mark);
    return true;
}
