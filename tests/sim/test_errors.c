/* What the simulator cannot run, and what a kernel must not do, ends in a message. */
#include "tests/sim/harness.h"

static void assert_says(const tw_error *error, const char *part)
{
    if (!strstr(error->text, part))
        fail_msg("\"%s\" lacks \"%s\"", error->text, part);
}

static void assert_faults(const kernel_source *source, const char *message)
{
    kernel_data data = {0};
    tw_error error;
    assert_false(kernel_try(source, &data, &error));
    assert_says(&error, message);
    assert_says(&error, "offset 0x");
}

static void bad_instructions(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"v_trig_preop_f64 v[6:7], v[0:1], v2",
         "(v_trig_preop_f64 v[6:7], v[0:1], v2): unknown opcode v_trig_preop_f64"},
        {"ds_swizzle_b32 v6, v0\nv_mov_b32 v7, v6", "an s_waitcnt is missing: v6 is read before lgkmcnt"},
        {"ds_swizzle_b32 v6, v0\nds_swizzle_b32 v7, v0\ns_waitcnt lgkmcnt(1)\nv_add_f32 v6, v6, v7",
         "v7 is read before lgkmcnt"},
        {"ds_add_u32 v0, v2 gds", "unknown modifier gds"},
        {"v_mad_u64_u32 v[6:7], null, v0, v2, 0 clamp", "unknown modifier clamp"},
        {"v_mov_b32 v6, ttmp3", "unknown operand ttmp3"},
        {"v_mov_b32 v6, v200", "the kernel's registers end before v200"},
        {"s_getreg_b32 s8, hwreg(HW_REG_HW_ID1)", "unknown hardware register 23"},
        {".long 0xffffffff", "not an RDNA3 instruction"},
        {"s_trap 2", "the kernel trapped"},
        {"s_branch 30000", "execution has left the code"},
        {"s_branch -1", "still running at the step limit of 1000000"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        kernel_source source = kernel_from_assembly(&memory, cases[i][0], false, false);
        assert_faults(&source, cases[i][1]);
    }
    arena_free(&memory);
}

static void bad_accesses(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"%p = getelementptr i8, ptr addrspace(1) %out, i32 2046  %r = load volatile i32, ptr addrspace(1) "
         "%p",
         "outside every region"},
        {"%p = inttoptr i32 %a to ptr  store i32 1, ptr %p  %r = add i32 0, 0",
         "lane 0 writes 4 bytes at 0x0, outside every region"},
        {"%r = atomicrmw xchg ptr addrspace(1) %in, i32 1 monotonic", "in a read-only region"},
        {"%p = getelementptr i32, ptr addrspace(3) @row, i32 %id  %r = load volatile i32, ptr addrspace(3) "
         "%p",
         "lane 8 reads 4 bytes at 0xa0, outside the LDS"},
        {"%array = alloca [9 x i32], addrspace(5)  %p = getelementptr i32, ptr addrspace(5) %array, i32 %id "
         "%r = load volatile i32, ptr addrspace(5) %p",
         "outside the scratch memory"},
    };
    const char *globals = "@row = internal addrspace(3) global [40 x i32] poison";
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_faults(&(kernel_source){cases[i][0], .globals = globals}, cases[i][1]);
}

static void assert_refused(code_object object, const char *name, const char *message)
{
    tw_error error;
    assert_null(rdna_load(object.data, object.size, name, &error));
    assert_says(&error, message);
}

static const kernel_source READS_TABLE = {
    .globals = "@table = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]",
    .body = "%p = getelementptr i32, ptr addrspace(4) @table, i32 %a  %r = load i32, ptr addrspace(4) %p",
};

static void bad_objects(void **state)
{
    (void)state;
    arena memory = {0};
    code_object object = kernel_compile(&memory, &READS_TABLE);
    assert_refused(object, "mai", "has no kernel named mai");
    assert_refused((code_object){NULL, 0}, NULL, "not an AMDGPU code object");
    assert_refused((code_object){object.data, object.size - 1}, NULL, "damaged");

    kernel_source source = READS_TABLE;
    source.processor = "gfx1030";
    assert_refused(kernel_compile(&memory, &source), NULL, "not for RDNA3");
    source.processor = NULL;
    source.globals = "@table = external addrspace(4) constant i32";
    assert_refused(kernel_compile(&memory, &source), NULL, "does not define table");
    arena_free(&memory);
}

static void damaged_objects_run_or_are_refused(void **state)
{
    (void)state;
    arena memory = {0};
    code_object object = kernel_compile(&memory, &READS_TABLE);
    uint64_t seed = 1;
    unsigned refusals = 0;
    for (size_t at = 0; at < object.size; at++) {
        uint8_t original = object.data[at];
        object.data[at] ^= 1 << test_random(&seed) % 8;
        kernel_data data = {0};
        tw_error error = {""};
        if (!kernel_try_object(object, false, &data, &error)) {
            assert_string_not_equal(error.text, "");
            refusals++;
        }
        object.data[at] = original;
    }
    assert_in_range(refusals, 50, object.size / 2);
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_instructions),
        cmocka_unit_test(bad_accesses),
        cmocka_unit_test(bad_objects),
        cmocka_unit_test(damaged_objects_run_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
