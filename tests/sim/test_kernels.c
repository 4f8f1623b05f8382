/* Control flow, every address space, atomics, barriers and the start of a wave, in wave32 and wave64. */
#include <stdlib.h>

#include "base/os/file.h"
#include "tests/sim/harness.h"

#define BARRIER                                                                    \
    " fence syncscope(\"workgroup\") release  call void @llvm.amdgcn.s.barrier() " \
    "fence syncscope(\"workgroup\") acquire "

typedef uint32_t reference(const kernel_data *data, unsigned item);

static void assert_results(const kernel_data *data, reference *expected)
{
    for (unsigned i = 0; i < ITEM_COUNT; i++)
        assert_int_equal(data->out[i], expected(data, i));
}

static void check(kernel_source source, reference *expected)
{
    for (unsigned wave64 = 0; wave64 < 2; wave64++) {
        kernel_data data;
        kernel_fill(&data, 32);
        source.wave64 = wave64;
        kernel_run(&source, &data);
        assert_results(&data, expected);
    }
}

static uint32_t collatz_steps(const kernel_data *data, unsigned item)
{
    (void)data;
    unsigned steps = 0;
    for (unsigned n = item + 2; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

static void divergent_loop(void **state)
{
    (void)state;
    const char *body = "%start = add i32 %id, 2  br label %loop "
                       "loop: %n = phi i32 [%start, %entry], [%next, %join] "
                       "      %steps = phi i32 [0, %entry], [%r, %join] "
                       "      %odd = trunc i32 %n to i1  br i1 %odd, label %up, label %down "
                       "up:   %triple = mul i32 %n, 3  %more = add i32 %triple, 1  br label %join "
                       "down: %less = lshr i32 %n, 1  br label %join "
                       "join: %next = phi i32 [%more, %up], [%less, %down]  %r = add i32 %steps, 1 "
                       "      %done = icmp eq i32 %next, 1  br i1 %done, label %end, label %loop "
                       "end:";
    check((kernel_source){.body = body}, collatz_steps);
    check((kernel_source){.body = body, .scalar = true}, collatz_steps);
}

static uint32_t mirrored_difference(const kernel_data *data, unsigned item)
{
    return data->in[ITEM_COUNT - 1 - item][0] - data->in[ITEM_COUNT - 1 - item][1];
}

static void barrier_orders_the_waves(void **state)
{
    (void)state;
    const char *body =
        "%mine = getelementptr i32, ptr addrspace(3) @rows, i32 %id "
        "%mine2 = getelementptr i32, ptr addrspace(3) %mine, i32 256 "
        "store i32 %a, ptr addrspace(3) %mine  store i32 %b, ptr addrspace(3) %mine2 " BARRIER
        "%other = sub i32 255, %id  %theirs = getelementptr i32, ptr addrspace(3) @rows, i32 %other "
        "%theirs2 = getelementptr i32, ptr addrspace(3) %theirs, i32 256 "
        "%x = load i32, ptr addrspace(3) %theirs  %y = load i32, ptr addrspace(3) %theirs2 "
        "%r = sub i32 %x, %y";
    check((kernel_source){body, .globals = "@rows = internal addrspace(3) global [512 x i32] poison"},
          mirrored_difference);
}

static uint32_t last_input(const kernel_data *data, unsigned item)
{
    (void)item;
    return data->in[ITEM_COUNT - 1][0];
}

static void a_spinning_wave_lets_others_run(void **state)
{
    (void)state;
    const char *body = "store i32 0, ptr addrspace(3) @ready " BARRIER
                       "%last = icmp eq i32 %id, 255  br i1 %last, label %send, label %wait "
                       "send: store i32 %a, ptr addrspace(3) @word "
                       "      store atomic i32 1, ptr addrspace(3) @ready release, align 4  br label %wait "
                       "wait: %seen = load atomic i32, ptr addrspace(3) @ready acquire, align 4 "
                       "      %go = icmp ne i32 %seen, 0  br i1 %go, label %end, label %wait "
                       "end:  %r = load i32, ptr addrspace(3) @word";
    const char *globals = "@ready = internal addrspace(3) global i32 poison "
                          "@word = internal addrspace(3) global i32 poison";
    check((kernel_source){body, .globals = globals}, last_input);
}

static uint32_t chosen_byte(const kernel_data *data, unsigned item)
{
    return (int8_t)(data->in[item][0] >> 8 * (data->in[item][1] % 4));
}

/* Stores `a` where `%word` points, and loads byte `b` of it. */
#define THROUGH(pointer)                                                 \
    " store volatile i32 %a, " pointer " %word  %which = and i32 %b, 3 " \
    "%at = getelementptr i8, " pointer " %word, i32 %which "             \
    "%byte = load volatile i8, " pointer " %at  %r = sext i8 %byte to i32"
#define SCRATCH_WORD(name)                                                  \
    "%array = alloca [100 x i32], addrspace(5)  %index = urem i32 %c, 100 " \
    "%" name " = getelementptr i32, ptr addrspace(5) %array, i32 %index "

static void scratch_is_private_to_a_lane(void **state)
{
    (void)state;
    check((kernel_source){.body = SCRATCH_WORD("word") THROUGH("ptr addrspace(5)")}, chosen_byte);
}

static void flat_addresses_reach_every_space(void **state)
{
    (void)state;
    const char *body = SCRATCH_WORD(
        "p") "%private = addrspacecast ptr addrspace(5) %p to ptr "
             "%s = getelementptr i32, ptr addrspace(3) @row, i32 %id  %shared = addrspacecast ptr "
             "addrspace(3) %s to ptr "
             "%g = getelementptr i64, ptr addrspace(1) %out, i32 %id  %global = addrspacecast ptr "
             "addrspace(1) %g to ptr "
             "%odd = trunc i32 %id to i1  %near = select i1 %odd, ptr %private, ptr %shared "
             "%low = icmp ult i32 %id, 200  %word = select i1 %low, ptr %near, ptr %global" THROUGH("ptr");
    check((kernel_source){body, .globals = "@row = internal addrspace(3) global [256 x i32] poison"},
          chosen_byte);
}

static uint32_t difference(const kernel_data *data, unsigned item)
{
    return data->in[item][0] - data->in[item][1];
}

/* The assembly claims every register that the kernel may have. */
static void spilled_values_come_back(void **state)
{
    (void)state;
    const char *body = "%x = call i32 asm sideeffect \"\", \"=v,0\"(i32 %a) "
                       "call void asm sideeffect \"\", \"~{v[0:15]},~{v[16:31]}\"()  %r = sub i32 %x, %b";
    check((kernel_source){body, .attributes = "\"amdgpu-num-vgpr\"=\"32\""}, difference);
}

/* A call, a table, a table that only its address slot leads to, and a pointer in the data. */
static const kernel_source RELOCATED = {
    .globals = "@primes = internal addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7] "
               "@squares = addrspace(1) global [4 x i32] [i32 0, i32 1, i32 4, i32 9] "
               "@link = protected addrspace(1) global ptr addrspace(4) @primes "
               "define internal i32 @prime(i32 %i) noinline { "
               "  %table = load ptr addrspace(4), ptr addrspace(1) @link "
               "  %at = getelementptr i32, ptr addrspace(4) %table, i32 %i "
               "  %value = load i32, ptr addrspace(4) %at  ret i32 %value }",
    .body = "%i = and i32 %a, 3  %x = call i32 @prime(i32 %i) "
            "%at = getelementptr i32, ptr addrspace(1) @squares, i32 %i  %y = load i32, ptr addrspace(1) %at "
            "%r = add i32 %x, %y",
};

static uint32_t prime_plus_square(const kernel_data *data, unsigned item)
{
    return (uint32_t[]){2, 4, 9, 16}[data->in[item][0] % 4];
}

static void relocatable_object(void **state)
{
    (void)state;
    check(RELOCATED, prime_plus_square);
}

static void linked_object(void **state)
{
    (void)state;
#ifdef LINKER
    arena memory = {0};
    tw_error error;
    kernel_source source = RELOCATED;
    /* Linkers older than LLVM 15's take nothing newer than version 4. */
    source.globals = arena_printf(&memory, "%s !llvm.module.flags = !{!0}  !0 = !{i32 1, !\"%s\", i32 400}",
                                  source.globals, "amdhsa_code_object_version");
    code_object object = kernel_compile(&memory, &source);
    assert_true(file_write("relocated.o", object.data, object.size, &error));
    assert_int_equal(system("'" LINKER "' -shared relocated.o -o relocated.so"), 0);
    object.data = (uint8_t *)file_read(&memory, "relocated.so", &object.size, &error);
    assert_non_null(object.data);

    kernel_data data;
    kernel_fill(&data, 32);
    assert_true(kernel_try_object(object, false, &data, &error));
    assert_results(&data, prime_plus_square);
    arena_free(&memory);
#else
    skip();
#endif
}

/* With these inputs, each atomic leaves a value that does not depend on the order of the work-items. */
static const struct {
    const char *opcode, *operands, *type;
    uint64_t start, expected;
} ATOMICS[] = {
    {"atomicrmw add", "$ %a", "i64", UINT32_MAX, UINT32_MAX + 255ull * 128},
    {"atomicrmw sub", "$ %a", "i32", 40000, 40000 - 255 * 128},
    {"atomicrmw add", "$ %a", "i16", 1, 1 + 255 * 128},
    {"atomicrmw min", "$ %b", "i32", 0, (uint32_t)-100},
    {"atomicrmw umin", "$ %b", "i32", 9, 0},
    {"atomicrmw max", "$ %b", "i64", 0, 155},
    {"atomicrmw umax", "$ %b", "i64", 0, UINT64_MAX},
    {"atomicrmw or", "$ %a", "i32", 0x1000, 0x10ff},
    {"atomicrmw and", "$ %c", "i32", UINT32_MAX, 0x3f800000},
    {"atomicrmw xor", "$ %a", "i32", 5, 5},
    {"atomicrmw xchg", "$ %c", "i64", 5, 0x3f800000},
    {"atomicrmw uinc_wrap", "$ 99", "i32", 0, 56},
    {"atomicrmw udec_wrap", "$ 99", "i32", 0, 44},
    {"atomicrmw fadd", "$ %c", "float", 0, 0x43800000},
    {"atomicrmw fmax", "$ %c", "float", 0, 0x3f800000},
    {"cmpxchg", "$ %a, $ 777 monotonic", "i32", 200, 777},
    {"cmpxchg", "$ %a, $ 777 monotonic", "i64", 300, 300},
};

static void atomics(void **state)
{
    (void)state;
    arena memory = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(ATOMICS); i++) {
        int space = i % 2 ? 1 : 3;
        kernel_source source = {.type = ATOMICS[i / 2].type, .wave64 = i / 2 % 2};
        source.globals = arena_printf(&memory, "@p = internal addrspace(%d) global i64 poison", space);
        const char *pointer = arena_printf(&memory, "ptr addrspace(%d) @p", space);
        source.body = arena_printf(
            &memory, "store i64 %llu, %s" BARRIER "%s %s, %s monotonic" BARRIER "%%r = load $, %s",
            (unsigned long long)ATOMICS[i / 2].start, pointer, ATOMICS[i / 2].opcode, pointer,
            ATOMICS[i / 2].operands, pointer);
        kernel_data data = {0};
        for (int j = 0; j < ITEM_COUNT; j++)
            memcpy(data.in[j], (uint64_t[]){j, j - 100, float_to_bits(1)}, sizeof data.in[j]);
        kernel_run(&source, &data);
        if (data.out[0] != ATOMICS[i / 2].expected)
            fail_msg("%s: %llu", source.body, (unsigned long long)data.out[0]);
    }
    arena_free(&memory);
}

static uint32_t sum_of_earlier_ids(const kernel_data *data, unsigned item)
{
    (void)data;
    return item * (item - 1) / 2;
}

/* LLVM turns this into a loop over the lanes and one atomic. The waves take their turns in order. */
static void an_atomic_returns_the_old_value(void **state)
{
    (void)state;
    const char *body = "%r = atomicrmw add ptr addrspace(1) @total, i32 %id monotonic";
    check((kernel_source){body, .globals = "@total = internal addrspace(1) global i32 0"},
          sum_of_earlier_ids);
}

#define ID(name) "%" name " = call i32 @llvm.amdgcn." name "() "

static void ids_cover_the_grid(void **state)
{
    (void)state;
    const char *body = ID("workitem.id.y") ID("workitem.id.z") ID("workgroup.id.x") ID("workgroup.id.y")
        ID("workgroup.id.z") "%cell = getelementptr [2 x [3 x [2 x [5 x [3 x i16]]]]], ptr addrspace(1) "
                             "%out, i32 %workgroup.id.z, "
                             "  i32 %workgroup.id.y, i32 %workgroup.id.x, i32 %workitem.id.z, i32 "
                             "%workitem.id.y, i32 %id "
                             "%packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr() "
                             "%at = getelementptr i16, ptr addrspace(4) %packet, i32 3  %height = load i16, "
                             "ptr addrspace(4) %at "
                             "%old = load i16, ptr addrspace(1) %cell  %new = add i16 %old, %height "
                             "store i16 %new, ptr addrspace(1) %cell  ret void "
                             "unused: %r = add i32 0, 0";
    arena memory = {0};
    tw_error error;
    code_object object = kernel_compile(&memory, &(kernel_source){.body = body});
    rdna_kernel *kernel = rdna_load(object.data, object.size, NULL, &error);
    assert_non_null(kernel);

    uint16_t cells[4 * 2 * 3 * 2 * 5 * 3] = {0};
    void *arguments[] = {NULL, cells};
    rdna_dispatch dispatch = {
        arguments,
        sizeof arguments,
        {3, 2, 4},
        {3, 5, 2},
        .environment = {.regions = &(rdna_region){cells, sizeof cells, false}, .region_count = 1}};
    assert_true(rdna_run(kernel, &dispatch, &error));
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        assert_int_equal(cells[i], 5);

    dispatch.group_size[0] = 1024;
    assert_false(rdna_run(kernel, &dispatch, &error));
    assert_string_equal(error.text, "a workgroup of 1024x5x2 does not have 1 to 1024 work-items");
    rdna_free(kernel);
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(divergent_loop),
        cmocka_unit_test(barrier_orders_the_waves),
        cmocka_unit_test(a_spinning_wave_lets_others_run),
        cmocka_unit_test(scratch_is_private_to_a_lane),
        cmocka_unit_test(flat_addresses_reach_every_space),
        cmocka_unit_test(spilled_values_come_back),
        cmocka_unit_test(relocatable_object),
        cmocka_unit_test(linked_object),
        cmocka_unit_test(atomics),
        cmocka_unit_test(an_atomic_returns_the_old_value),
        cmocka_unit_test(ids_cover_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
