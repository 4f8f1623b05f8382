/* Variables, constant tables, and buffers with explicit layouts. */
#include "tests/spirv/machine.h"

static const char *compute_shader(arena *a, const char *declarations, const char *body)
{
    return arena_printf(a,
                        "layout(local_size_x = 32) in;\n"
                        "layout(binding = 0) buffer Values { int values[]; };\n%s\n"
                        "void main() { int x = values[gl_LocalInvocationIndex];\n%s\n"
                        "values[gl_LocalInvocationIndex] = x; }",
                        declarations, body);
}

static int clamped(int index, int length)
{
    return (int)MIN((unsigned)index, (unsigned)length - 1);
}

static int from_tables(int x)
{
    static const int primes[] = {2, 3, 5, 7, 11}, mixed[] = {1 + 20 + 300, 4 + 50};
    return primes[clamped(x, 5)] * 1000 + mixed[x & 1] + 5 + (x & 1 ? 4 : 2);
}

static void test_constant_arrays_are_tables(void **state)
{
    const char *text = compute_shader(
        *state,
        "const int primes[] = {2, 3, 5, 7, 11};\n"
        "struct Mixed { int8_t small; dvec2 wide; bvec2 flags; };\n"
        "Mixed mixed[2] = {{int8_t(1), {0, 20}, {false, true}}, {int8_t(4), {0, 50}, {true, false}}};",
        "mat2 m = mat2(1, 2, 3, 4); int two = 2; Mixed e = mixed[x & 1];\n"
        "x = primes[x] * 1000 + e.small + int(e.wide.y) + (e.flags.y ? 300 : 0) + primes[two] + int(m[x & "
        "1].y);");
    for (unsigned form = 0; form < SHADER_FORMS; form++)
        machine_check_function(shader_form(*state, IR_STAGE_COMPUTE, text, form), from_tables, "from_tables");

    const ir_module *module = shader_form(*state, IR_STAGE_COMPUTE, text, 2);
    assert_int_equal(module->tables.count, 3);
    assert_int_equal(shader_count(module, IR_OP_LOCAL, 0), 0);
    assert_int_equal(shader_count(module, IR_OP_LOAD, IR_SAFE | IR_READ_ONLY),
                     shader_count(module, IR_OP_LOAD, 0));
}

static int from_variables(int x)
{
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    grid[x & 1][clamped(x, 3)] = 9;
    return grid[0][2] * 1000 + grid[1][clamped(x - 1, 3)] * 100 + (x > 4 ? 70 : 20) + 8;
}

static void test_arrays_that_change_are_variables(void **state)
{
    const char *text =
        compute_shader(*state,
                       "struct Guarded { int grid[2][3]; int after; };\n"
                       "Guarded g = {{{1, 2, 3}, {4, 5, 6}}, 8};\n"
                       "void set(inout int a[2]) { a[1] = 70; }",
                       "int pair[2] = {10, 20}; if (x > 4) set(pair);\n"
                       "g.grid[x & 1][x] = 9;\n"
                       "x = g.grid[0][2] * 1000 + g.grid[1][x - 1] * 100 + pair[1] + g.after;");
    for (unsigned form = 0; form < SHADER_FORMS; form++)
        machine_check_function(shader_form(*state, IR_STAGE_COMPUTE, text, form), from_variables,
                               "from_variables");
}

/* Each float of the buffer is its own index, so what a shader reads shows where it read. */
static void test_layouts(void **state)
{
    const char *text =
        "struct Item { vec3 v; float f[2]; };\n"
        "layout(binding = 0) buffer Out { float seen[]; };\n"
        "layout(std140, binding = 1) uniform A { float f; Item items[2]; mat2x3 m; layout(row_major) mat2x3 "
        "r; } a;\n"
        "layout(std430, binding = 2) buffer B { float f; Item items[2]; layout(row_major) mat3x2 r[2]; vec2 "
        "rest[]; } b;\n"
        "layout(scalar, binding = 3) buffer C { float f; vec3 v[3]; } c[2];\n"
        "layout(push_constant) uniform P { layout(offset = 16) vec4 v[2]; int one; } p;\n"
        "void main() {\n"
        "    int one = int(a.f) + 1; Item item = a.items[one]; mat2x3 r = a.r;\n"
        "    float all[] = {item.v.y, item.f[1], a.m[one].z, r[1].z, a.r[0][one], b.items[one].f[one],\n"
        "                   b.r[one][2].y, b.rest[one].x, b.rest.length(), c[0].v[one].z, c[one].f, c[9 * "
        "one].f,\n"
        "                   p.v[one].y, p.v[5 * one][one], b.rest[1000 * one].x};\n"
        "    for (int i = 0; i < all.length(); i++) seen[i] = all[i];\n"
        "    b.items[0] = item; b.r[0][one] = vec2(-1, -2);\n"
        "}";
    static const float expected[] = {17, 24, 34, 45, 40, 16, 34, 38, 14, 6, 1, 1, 9, 9, 0};
    for (unsigned form = 0; form < SHADER_FORMS; form++) {
        float seen[COUNT_OF(expected)] = {0}, fixed[64], changed[64];
        for (unsigned i = 0; i < COUNT_OF(fixed); i++)
            fixed[i] = changed[i] = (float)i;
        machine m = {.buffers = {MACHINE_BUFFER(seen),
                                 MACHINE_BUFFER(fixed),
                                 MACHINE_BUFFER(changed),
                                 MACHINE_BUFFER(fixed),
                                 {fixed + 1, 64}},
                     .push = MACHINE_BUFFER(fixed)};
        machine_run(&m, shader_form(*state, IR_STAGE_COMPUTE, text, form));
        for (unsigned i = 0; i < COUNT_OF(expected); i++) {
            if (seen[i] != expected[i])
                fail_msg("value %u of form %u is %g, not %g", i, form, seen[i], expected[i]);
        }
        assert_memory_equal(&changed[3], ((float[]){3, 16, 17, 18, 20, 24, 9}), 7 * sizeof(float));
        assert_memory_equal(&changed[20], ((float[]){20, -1, 22, 23, 24, -2, 26}), 7 * sizeof(float));
    }
}

static unsigned read_only_loads(arena *a, const char *qualifiers, const char *statement)
{
    const char *text = arena_printf(a,
                                    "layout(binding = 0) %s In { float x; };\n"
                                    "layout(binding = 1) buffer Out { float y; };\n"
                                    "layout(location = 0) out float colour;\n"
                                    "void main() { %s; }",
                                    qualifiers, statement);
    return shader_count(shader_form(a, IR_STAGE_FRAGMENT, text, 0), IR_OP_LOAD_BUFFER, IR_READ_ONLY);
}

static void test_loads_are_read_only_where_nothing_can_change_them(void **state)
{
    assert_int_equal(read_only_loads(*state, "uniform", "y = x"), 1);
    assert_int_equal(read_only_loads(*state, "buffer", "colour = x"), 1);
    assert_int_equal(read_only_loads(*state, "restrict readonly buffer", "y = x"), 1);
    assert_int_equal(read_only_loads(*state, "readonly buffer", "y = x"), 0);
    assert_int_equal(read_only_loads(*state, "volatile buffer", "colour = x"), 0);
}

static void test_specialization_sizes_arrays_and_workgroups(void **state)
{
    ir_spirv_source source =
        shader_compile(*state, IR_STAGE_COMPUTE,
                       "layout(local_size_x_id = 0, local_size_y = 2) in;\n"
                       "layout(constant_id = 1) const int n = 1;\n"
                       "layout(binding = 0) buffer Out { uint seen[2]; };\n"
                       "uint a[n * 2 + 1];\n"
                       "void main() { a[seen[0]] = gl_WorkGroupSize.x; seen[1] = a[n * 2]; }",
                       false);
    source.specializations = (ir_specialization[]){{0, 16}, {1, 3}};
    source.specialization_count = 2;
    const ir_module *module = shader_read(*state, source, false);
    assert_memory_equal(module->info.workgroup_size, ((uint32_t[]){16, 2, 1}), sizeof(uint32_t[3]));
    assert_int_equal(module->globals.data[0].slots, 7);
    uint32_t seen[2] = {6, 0};
    machine_run(&(machine){.buffers = {MACHINE_BUFFER(seen)}}, module);
    assert_int_equal(seen[1], 16);
}

/* Each memory is read twice for nothing, and in a loop that has no other effect. */
static void test_volatile_and_coherent_loads_all_stay(void **state)
{
    static const char model[] =
        "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n";
    static const struct {
        const char *declaration, *read;
        ir_op op;
    } cases[] = {
        {"layout(binding = 1) coherent readonly restrict buffer F { int flag; };", "flag", IR_OP_LOAD_BUFFER},
        {"layout(binding = 1) buffer F { int plain; volatile int flag; };", "flag", IR_OP_LOAD_BUFFER},
        {"layout(binding = 1, r32i) coherent uniform iimage2D flags;", "imageLoad(flags, ivec2(0)).x",
         IR_OP_LOAD_IMAGE},
        {"layout(binding = 1, r32i) volatile uniform iimageBuffer flags;", "imageLoad(flags, 0).x",
         IR_OP_LOAD_IMAGE},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *read = cases[i / 2].read;
        const char *text =
            arena_printf(*state, "%s%s void main() { int twice = %s - %s; while (%s == 0) {} }",
                         i % 2 ? model : "", cases[i / 2].declaration, read, read, read);
        ir_module *module = shader_read(*state, shader_compile(*state, IR_STAGE_COMPUTE, text, false), true);
        assert_int_equal(shader_count(module, cases[i / 2].op, IR_VOLATILE), 3);
        assert_int_equal(shader_count(module, IR_OP_LOOP, 0), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_constant_arrays_are_tables),
        shader_test(test_arrays_that_change_are_variables),
        shader_test(test_layouts),
        shader_test(test_loads_are_read_only_where_nothing_can_change_them),
        shader_test(test_specialization_sizes_arrays_and_workgroups),
        shader_test(test_volatile_and_coherent_loads_all_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
