/* What is particular to each stage: inputs, outputs, built-ins, discards, derivatives and images. */
#include "tests/spirv/machine.h"

/* Every component of every input is the float `10 * location + component`. */
static machine *numbered_inputs(arena *a)
{
    machine *m = arena_new(a, machine);
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
        for (unsigned location = 0; location < MACHINE_LOCATIONS; location++) {
            for (unsigned i = 0; i < 4; i++)
                m->lanes[lane].inputs[location][i] = float_to_bits((float)(10 * location + i));
        }
    }
    return m;
}

static void assert_location(const uint32_t actual[4], float x, float y, float z, float w)
{
    assert_memory_equal(actual, ((float[]){x, y, z, w}), sizeof(float[4]));
}

static void test_vertex_interface(void **state)
{
    const char *text =
        "layout(location = 1) in mat2x3 m;\n"
        "layout(location = 3, component = 2) in vec2 high;\n"
        "layout(location = 4) in dvec3 wide;\n"
        "layout(location = 0) out Block { vec2 pair[2]; layout(location = 5) float lone; } block;\n"
        "layout(location = 2, component = 1) out f16vec2 narrow;\n"
        "layout(location = 3) out dvec3 wide_out;\n"
        "layout(location = 6) out int16_t index;\n"
        "void main() {\n"
        "    block.pair = vec2[](m[0].yz, m[1].xy); block.lone = high.y; narrow = f16vec2(high);\n"
        "    wide_out = wide; index = int16_t(gl_VertexIndex - gl_InstanceIndex);\n"
        "    gl_Position = vec4(m[1], 1);\n"
        "}";
    for (unsigned form = 0; form < SHADER_FORMS; form++) {
        machine *m = numbered_inputs(*state);
        machine_lane *lane = &m->lanes[0];
        lane->builtins[IR_BUILTIN_VERTEX_INDEX].bits[0] = 3;
        lane->builtins[IR_BUILTIN_INSTANCE_INDEX].bits[0] = 8;
        machine_run(m, shader_form(*state, IR_STAGE_VERTEX, text, form));
        assert_location(lane->outputs[0], 11, 12, 0, 0);
        assert_location(lane->outputs[1], 20, 21, 0, 0);
        assert_location(lane->outputs[2], 0, 32, 33, 0);
        assert_location(lane->outputs[3], 40, 41, 42, 43);
        assert_location(lane->outputs[4], 50, 51, 0, 0);
        assert_location(lane->outputs[5], 33, 0, 0, 0);
        assert_int_equal(lane->outputs[6][0], (uint32_t)-5);
        assert_int_equal(m->stored_builtins, 1 << IR_BUILTIN_POSITION);
        assert_int_equal(lane->builtins[IR_BUILTIN_POSITION].bits[2], float_to_bits(22));
    }
}

static void test_fragment_interface(void **state)
{
    const char *text =
        "layout(early_fragment_tests) in;\n"
        "layout(location = 0) in vec2 plain;\n"
        "layout(location = 1) in Block { flat float a; noperspective float b[2]; float c; } block;\n"
        "layout(location = 1) out vec4 colours[2];\n"
        "void main() {\n"
        "    colours[1] = vec4(plain.y, block.a, block.b[1], block.c);\n"
        "    colours[0].y = gl_FrontFacing ? gl_FragCoord.w : 0;\n"
        "}";
    for (unsigned form = 0; form < SHADER_FORMS; form++) {
        machine *m = numbered_inputs(*state);
        m->lanes[0].builtins[IR_BUILTIN_FRONT_FACING].bits[0] = true;
        m->lanes[0].builtins[IR_BUILTIN_FRAG_COORD].bits[3] = float_to_bits(7);
        const ir_module *module = shader_form(*state, IR_STAGE_FRAGMENT, text, form);
        machine_run(m, module);
        assert_true(module->info.early_fragment_tests);
        assert_location(m->lanes[0].outputs[1], 0, 7, 0, 0);
        assert_location(m->lanes[0].outputs[2], 1, 10, 30, 40);
        assert_int_equal(m->stored_builtins, 0);
        assert_int_equal(m->interpolations[1], IR_FLAT);
        assert_int_equal(m->interpolations[3], IR_NO_PERSPECTIVE);
        assert_int_equal(m->interpolations[4], IR_SMOOTH);
    }
}

static void test_invocation_ids(void **state)
{
    const char *text =
        "layout(local_size_x = 2, local_size_y = 4, local_size_z = 4) in;\n"
        "layout(binding = 0, scalar) buffer Out { uvec3 seen[][2]; };\n"
        "void main() {\n"
        "    seen[gl_LocalInvocationIndex] = uvec3[](gl_LocalInvocationID, gl_GlobalInvocationID);\n"
        "}";
    for (unsigned form = 0; form < SHADER_FORMS; form++) {
        uint32_t seen[MACHINE_LANES][6];
        machine m = {.buffers = {MACHINE_BUFFER(seen)}};
        for (unsigned i = 0; i < MACHINE_LANES; i++)
            m.lanes[i].builtins[IR_BUILTIN_WORKGROUP_ID] = (ir_value){{5, 6, 7}};
        machine_run(&m, shader_form(*state, IR_STAGE_COMPUTE, text, form));
        for (uint32_t i = 0; i < MACHINE_LANES; i++) {
            uint32_t x = i % 2, y = i / 2 % 4, z = i / 8;
            assert_memory_equal(seen[i], ((uint32_t[]){x, y, z, 10 + x, 24 + y, 28 + z}), sizeof seen[i]);
        }
    }
}

/* The input is the square of the lane, and the statement must discard lane 1 alone. */
static void check_discard(arena *a, const char *statement)
{
    const char *text =
        arena_printf(a,
                     "layout(location = 0) in float x;\n"
                     "layout(location = 0) out vec4 colour;\n"
                     "void drop() { discard; }\n"
                     "void main() {\n"
                     "    %s\n"
                     "    colour = vec4(dFdx(x), dFdyCoarse(x), fwidth(x), helperInvocationEXT());\n"
                     "}",
                     statement);
    for (unsigned form = 0; form < SHADER_FORMS; form++) {
        machine *m = arena_new(a, machine);
        for (unsigned i = 0; i < MACHINE_LANES; i++)
            m->lanes[i].inputs[0][0] = float_to_bits((float)(i * i));
        machine_run(m, shader_form(a, IR_STAGE_FRAGMENT, text, form));
        for (unsigned i = 0; i < MACHINE_LANES; i++)
            assert_int_equal(m->lanes[i].discarded, i == 1);
        assert_location(m->lanes[0].outputs[0], 1, 4, 1 + 4, 0);
        assert_location(m->lanes[3].outputs[0], 5, 4, 5 + 8, 0);
        assert_int_equal(m->lanes[1].outputs[0][3], float_to_bits(1));
    }
}

static void test_discarded_lanes_still_serve_derivatives(void **state)
{
    check_discard(*state, "if (x == 1) discard;");
    check_discard(*state, "if (x == 1) demote;");
    check_discard(*state, "if (x == 1) drop();");
    check_discard(*state, "for (int i = 0; i < 2; i++) { if (x == 1) discard; }");
    check_discard(*state, "while (x == 1) discard;");
}

static void test_precision(void **state)
{
    static const struct {
        const char *before, *qualifier;
        unsigned precise;
    } cases[] = {{"", "", 0}, {"", "precise", 1}, {"invariant gl_Position;\n", "", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = arena_printf(
            *state,
            "%slayout(location = 0) in vec4 v;\n"
            "void main() { gl_PointSize = v.x * v.y + v.z; %s vec4 p = v * v + v; gl_Position = p; }",
            cases[i].before, cases[i].qualifier);
        const ir_module *module = shader_form(*state, IR_STAGE_VERTEX, text, 0);
        assert_int_equal(shader_count(module, IR_OP_FMUL, IR_PRECISE), cases[i].precise);
        assert_int_equal(shader_count(module, IR_OP_FADD, IR_PRECISE), cases[i].precise);
    }
}

static const char *describe_image_op(arena *a, const machine_image_op *op)
{
    const char *text = arena_printf(a, "%s[%u]", ir_ops[op->instr->op].name, op->instr->imm[0]);
    for (unsigned i = 0; i < op->instr->source_count; i++) {
        ir_type type = ir_source(op->instr, i)->type;
        for (unsigned k = 0; k < ir_type_count(type); k++) {
            uint32_t bits = (uint32_t)op->sources[i].bits[k];
            text = arena_printf(a, "%s%s%g", text, k ? "," : " ",
                                ir_type_is_float(type) ? float_from_bits(bits) : (double)(int32_t)bits);
        }
    }
    return text;
}

static void test_images(void **state)
{
    /* v is 10, 11, 12, 13. */
    static const char *const cases[][2] = {
        {"texture(plain, v.xy)", "sample[1] 0 0 10,11 0,0 0"},
        {"textureOffset(plain, v.xy, ivec2(-1, 2), v.z)", "sample[1] 0 0 10,11 -1,2 12"},
        {"textureProj(plain, vec4(v.xyz, 2))", "sample[1] 0 0 5,5.5 0,0 0"},
        {"textureLod(layers[int(v.x) - 9], v.xyz, v.w)", "sample_lod[5] 2 2 10,11,12 0,0 13"},
        {"textureGrad(samplerCube(cube, filtering), v.xyz, v.yzw, v.www)",
         "sample_grad[3] 3 4 10,11,12 0,0,0 11,12,13 13,13,13"},
        {"vec4(texelFetchOffset(counts, ivec2(v), 3, 1))", "fetch[4] 5 11,11 3"},
        {"textureSize(samplerCube(cube, filtering), 2).xyxy", "image_size[3] 3 2"},
        {"textureSize(layers[0], 0).xyzz", "image_size[5] 1 0"},
        {"vec4(textureQueryLevels(plain))", "image_levels[0] 0"},
        {"separate(cube, filtering)", "sample[3] 3 4 10,11,12 0,0,0 0"},
        {"chosen(layers, 7)", "sample[5] 2 2 10,11,12 0,0 0"},
        {"combined(layers[1])", "sample[5] 2 2 10,11,12 0,0 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = arena_printf(
            *state,
            "layout(binding = 0) uniform sampler2D plain;\n"
            "layout(binding = 1) uniform sampler2DArray layers[2];\n"
            "layout(binding = 3) uniform textureCube cube;\n"
            "layout(binding = 4) uniform sampler filtering;\n"
            "layout(binding = 5) uniform isampler1DArray counts;\n"
            "layout(location = 1) in vec4 v;\n"
            "layout(location = 0) out vec4 colour;\n"
            "vec4 separate(textureCube t, sampler s) { return texture(samplerCube(t, s), v.xyz); }\n"
            "vec4 combined(sampler2DArray s) { return texture(s, v.xyz); }\n"
            "vec4 chosen(sampler2DArray s[2], int i) { return combined(s[i]); }\n"
            "void main() { colour = %s; }",
            cases[i][0]);
        ir_spirv_source source = shader_compile(*state, IR_STAGE_FRAGMENT, text, false);
        for (int run_passes = 0; run_passes < 2; run_passes++) {
            machine *m = numbered_inputs(*state);
            machine_run(m, shader_read(*state, source, run_passes));
            assert_string_equal(describe_image_op(*state, &m->image_op), cases[i][1]);
            assert_int_equal(m->lanes[0].outputs[0][0], float_to_bits(1));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_vertex_interface), shader_test(test_fragment_interface),
        shader_test(test_invocation_ids),   shader_test(test_discarded_lanes_still_serve_derivatives),
        shader_test(test_precision),        shader_test(test_images),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
