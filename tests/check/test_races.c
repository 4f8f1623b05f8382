/* What `tilewave check` finds in compute shaders. */
#include <stdlib.h>

#include "tests/check/twins.h"

/* The body starts in line 3. */
#define PRELUDE "#version 450\n#include \"declarations.glsl\"\n"
#define DECLARATIONS                                                 \
    "#extension GL_KHR_shader_subgroup_shuffle_relative : require\n" \
    "#extension GL_KHR_memory_scope_semantics : require\n"           \
    "#extension GL_EXT_shader_8bit_storage : require\n"              \
    "#extension GL_EXT_null_initializer : require\n"                 \
    "layout(local_size_x = 64) in;\n"                                \
    "layout(binding = 0) buffer A { uint count, data[]; };\n"        \
    "layout(binding = 1) buffer B { uint results[]; };\n"            \
    "layout(binding = 2) buffer C { uint8_t bytes[]; };\n"           \
    "layout(binding = 3, r32ui) uniform uimage2D picture;\n"         \
    "shared uint s[64];\n"                                           \
    "#define I gl_LocalInvocationIndex\n#define G gl_GlobalInvocationID.x\n"

static int set_up(void **state)
{
    int status = scratch_enter(state);
    write_text("declarations.glsl", DECLARATIONS);
    write_bytes("zeros.bin", (uint32_t[512]){0}, 512 * sizeof(uint32_t));
    return status;
}

static const char *check_body(const char *body, const char *groups, const char *threads)
{
    write_text("k.comp", format(PRELUDE "%s\n", body));
    return twin_findings(WORDS("k.comp", "--groups", groups, "--buffer=0=zeros.bin", "--buffer=1=zeros.bin",
                               "--buffer=2=zeros.bin", threads,
                               strstr(body, "picture") ? "--out=3=out.png" : NULL));
}

static void each_fault_is_found_and_its_twin_is_quiet(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"void main() { s[I] = I;\n[[|barrier();]] results[G] = s[I / 2]; }", "1", "race@4/3 "},
        /* The reads happen to come before the write here. */
        {"void main() { s[I] = 0; barrier(); results[G] = s[63];\n[[|barrier();]] if (I == 63) s[63] = 1; }",
         "1", "race@3/4 "},
        {"void main() { [[count += I|atomicAdd(count, I)]]; }", "1", "race@3/3 "},
        {"void main() { count = [[I|7]]; }", "2", "race@3/3 race@3/3 "},
        {"void main() { if (I == 0) s[0] = 0;\n[[|barrier();]] atomicAdd(s[0], 1); }", "1", "race@4/3 "},
        {"void main() { data[G] = I; [[|memoryBarrierBuffer();]] barrier();\nresults[G] = data[G ^ 1]; }",
         "2", "race@4/3 "},
        {"void main() { data[G] = I; memoryBarrierBuffer(); barrier();\nresults[G] = data[G ^ [[64|32]]]; }",
         "2", "race@4/3 "},
        {"void main() { s[I] = I; subgroupBarrier();\nresults[G] = s[I & [[15|46]]]; }", "1", "race@4/3 "},
        {"void main() { bytes[ [[G / 2|G]] ] = uint8_t(I); }", "1", "race@3/3 "},
        {"void main() { imageStore(picture, ivec2([[I|G]], 0), uvec4(G)); }", "2", "race@3/3 "},
        /* The workgroup that comes last gathers the others' results. */
        {"void main() { if (I > 0) return; data[gl_WorkGroupID.x] = G;\n"
         "if (atomicAdd(count, 1, gl_ScopeDevice, [[0, 0|gl_StorageSemanticsBuffer, "
         "gl_SemanticsAcquireRelease]]) == 2) results[0] = data[0] + data[1]; }",
         "3", "race@4/3 "},
        {"void main() { if (I > 40) { [[return;|]] }\nbarrier(); }", "1", "divergent_barrier@4 "},
        {"void main() { [[if (I < 32)|]]\nbarrier(); results[G] = 1; }", "1", "divergent_barrier@4 "},
        {"shared uint sum[[| = {}]];\nvoid main() { atomicAdd(sum, I); }", "2", "uninitialised@4 "},
        {"void main() { if (I < 60) s[I] = I; barrier();\nuint x = s[I]; results[G] = [[x|mix(0, x, I < "
         "60)]]; }",
         "1", "uninitialised@4 "},
        {"void main() { if (I < [[63|64]]) s[I] = I; barrier();\nfor (uint i = 0; i < 64; i++) results[G] += "
         "s[i]; barrier(); }",
         "2", "uninitialised@4 "},
        {"void main() { s[I] = I; for (uint i = 0; i < 2; i++) { barrier();\nresults[G] = s[I ^ 1]; [[if (i "
         "> count) break;|]] barrier(); }\ns[I] = 0; }",
         "1", "race@4/5 "},
        {"void main() { uint below = subgroupShuffleUp(I, 1);\n[[|if (gl_SubgroupInvocationID > 0)]] "
         "results[G] = below; }",
         "1", "inactive_lane@3 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(check_body(twin_text(cases[i][0], true), cases[i][1], "--threads=3"),
                            cases[i][2]);
        assert_string_equal(check_body(twin_text(cases[i][0], false), cases[i][1], "--threads=3"), "");
    }
}

static uint32_t next_random(uint32_t *seed, uint32_t end)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % end;
}

/* Each step writes a row and then reads it through a permutation that moves some elements, so it needs both
 * its barriers. */
static const char *generate(uint32_t seed, uint32_t step_count, uint32_t removed)
{
    const char *body = "void main() { uint x = G;\n";
    bool is_shared = next_random(&seed, 2);
    const char *row = is_shared ? "s[" : "data[G - I + ",
               *barrier = is_shared ? "barrier();" : "memoryBarrierBuffer(); barrier();";
    for (uint32_t step = 0; step < step_count; step++) {
        uint32_t distance = 1 + next_random(&seed, 63), reader = next_random(&seed, 64);
        const char *index = format(next_random(&seed, 2) ? "(I ^ %uu)" : "(I + %uu) %% 64u", distance);
        const char *guard = next_random(&seed, 2) ? format("if (I == %uu)", reader) : "";
        body = format("%s%sI] = x; %s\n%s x += %s%s]; %s\n", body, row, removed == 2 * step ? "" : barrier,
                      guard, row, index, removed == 2 * step + 1 ? "" : barrier);
    }
    return format("%s%sI] = x; results[G] = x; }", body, row);
}

static void a_removed_barrier_is_always_caught(void **state)
{
    (void)state;
    const char *wanted = getenv("TILEWAVE_TEST_SEEDS");
    for (uint32_t seed = 1, end = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : 12; seed <= end; seed++) {
        uint32_t random = seed, step_count = 1 + next_random(&random, 4);
        assert_string_equal(check_body(generate(random, step_count, UINT32_MAX), "2", "--threads=2"), "");
        assert_contains(check_body(generate(random, step_count, seed % (2 * step_count)), "2", "--threads=2"),
                        "race@");
    }
}

static void counts_do_not_depend_on_the_threads(void **state)
{
    (void)state;
    write_text("k.comp", PRELUDE "void main() { data[G % 100] += data[I]; }\n");
    const char *alone =
        tilewave(1, "check", "k.comp", "--groups", "500", "--buffer", "0=zeros.bin", "--threads", "1").out;
    assert_contains(alone, "between workgroups");
    assert_string_equal(
        alone,
        tilewave(1, "check", "k.comp", "--groups", "500", "--buffer", "0=zeros.bin", "--threads", "4").out);
}

static void the_kernels_among_the_pitfalls_give_their_findings(void **state)
{
    (void)state;
    assert_contains(
        twin_findings(WORDS(TEST_SOURCE_DIR "/demo/pitfalls/missing_barrier.comp", "--buffer=0=zeros.bin")),
        "race@12/11 ");
    assert_string_equal(
        twin_findings(WORDS(TEST_SOURCE_DIR "/demo/pitfalls/early_return.comp", "--buffer=0=zeros.bin")),
        "divergent_barrier@15 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_found_and_its_twin_is_quiet),
        cmocka_unit_test(a_removed_barrier_is_always_caught),
        cmocka_unit_test(counts_do_not_depend_on_the_threads),
        cmocka_unit_test(the_kernels_among_the_pitfalls_give_their_findings),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
