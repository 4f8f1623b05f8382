/* Tiered execution: when a kernel is compiled, and what may happen while the compile service works. */
#include "tests/test.h"

#include <ftw.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/kernel.h"
#include "tests/ir/kernel.h"

enum {
    WIDTH = 8,
    MANY_STEPS = 10 * 1000 * 1000, /* enough to make a kernel hot */
    MANY_KERNELS = 60,
};

/* Each lane starts from its number, and does x = x * factor + 1 as many times as the first uniform says. */
static ir_module *build(arena *a, arena *scratch, void *context)
{
    ir_builder builder =
        ir_builder_at_end(ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "main"));
    ir_builder *b = &builder;
    ir_instr *lane = ir_emit_array(b, IR_OP_LANE_ID, IR_I32, 0, NULL), *x = ir_variable(b, lane);
    ir_instr *left = ir_variable(b, kernel_param(b, IR_I32, KERNEL_FIRST_UNIFORM)), *loop = ir_begin_loop(b);
    ir_break_if(b, ir_ieq(b, ir_get(b, IR_I32, left), ir_i32(b, 0)), loop);
    ir_set(b, left, ir_isub(b, ir_get(b, IR_I32, left), ir_i32(b, 1)));
    ir_set(b, x, ir_iadd(b, ir_imul(b, ir_get(b, IR_I32, x), ir_i32(b, *(uint32_t *)context)), ir_i32(b, 1)));
    ir_end(b, loop);
    ir_store(b, kernel_param(b, IR_I64, KERNEL_OUTPUT), ir_imul(b, lane, ir_i32(b, sizeof(uint32_t))), 0,
             ir_get(b, IR_I32, x));
    ir_end(b, b->fn->root);
    return b->fn->module;
}

static jit *create_jit(const char *debug, const char *cache_folder)
{
    tw_config config = config_read();
    config.debug = debug;
    config.cache = cache_folder;
    config.threads = "8"; /* which gives the service two */
    tw_error error;
    jit *j = jit_create(&config, &error);
    assert_non_null(j);
    return j;
}

/* The interpreter's waves are wider than WIDTH, so a kernel's width tells its tier. */
static jit_kernel *create_kernel(jit *j, uint32_t factor, bool is_compiled_only)
{
    tw_error error;
    jit_kernel *kernel = jit_kernel_create(
        j, &(jit_request){build, &factor, WIDTH, .may_widen = true, is_compiled_only}, &error);
    if (!kernel)
        fail_msg("%s", error.text);
    return kernel;
}

static bool is_compiled(const jit_kernel *kernel)
{
    return jit_kernel_is_ready(kernel) && jit_kernel_width(kernel) == WIDTH;
}

static bool runs_right(jit_kernel *kernel, uint32_t factor, uint32_t steps)
{
    uint32_t output[IR_MAX_WIDTH], expected = WIDTH - 1;
    const uint64_t params[] = {[KERNEL_OUTPUT] = (uintptr_t)output, [KERNEL_FIRST_UNIFORM] = steps};
    jit_kernel_run(kernel, params);
    while (steps--)
        expected = expected * factor + 1;
    return output[WIDTH - 1] == expected;
}

static void a_kernel_is_interpreted_until_it_is_hot(void **state)
{
    (void)state;
    static const char *const settings[] = {"", "tier=interp", "tier=jit"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        jit *j = create_jit(settings[i], "off");
        jit_kernel *kernel = create_kernel(j, 3, false);
        assert_true(runs_right(kernel, 3, 1000));
        jit_finish_compiling(j);
        assert_int_equal(is_compiled(kernel), i == 2);
        assert_true(runs_right(kernel, 3, MANY_STEPS));
        jit_finish_compiling(j);
        assert_int_equal(is_compiled(kernel), i != 1);
        assert_true(runs_right(kernel, 3, 1000));
        jit_kernel_release(kernel);
        jit_destroy(j);
    }
}

static void a_large_draw_starts_the_compile_before_any_run(void **state)
{
    (void)state;
    jit *j = create_jit("", "off");
    jit_kernel *kernel = create_kernel(j, 3, false);
    jit_kernel_expect(kernel, 1000);
    assert_false(jit_kernel_is_hot(kernel));
    jit_kernel_expect(kernel, UINT32_MAX);
    jit_finish_compiling(j);
    assert_true(is_compiled(kernel));
    jit_kernel_release(kernel);
    jit_destroy(j);
}

static void equal_modules_share_a_kernel(void **state)
{
    (void)state;
    jit *j = create_jit("", "off");
    jit_kernel *first = create_kernel(j, 3, false), *same = create_kernel(j, 3, false);
    jit_kernel *other = create_kernel(j, 5, false);
    assert_ptr_equal(first, same);
    jit_kernel_release(first);
    assert_true(runs_right(same, 3, 9) && runs_right(other, 5, 9));
    jit_kernel_release(same);
    jit_kernel_release(other);
    jit_destroy(j);
}

/* Runs a kernel until it has seen both tiers. Returns non-NULL if every result was right. */
static void *run_through_the_swap(void *context)
{
    jit_kernel *kernel = create_kernel(context, 7, false);
    bool ok = true;
    for (bool is_last = false; ok && !is_last;) {
        is_last = is_compiled(kernel);
        ok = runs_right(kernel, 7, 5000);
    }
    jit_kernel_release(kernel);
    return ok ? context : NULL;
}

static void code_is_swapped_in_under_running_threads(void **state)
{
    (void)state;
    jit *j = create_jit("", "off");
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_through_the_swap, j), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    jit_destroy(j);
}

static void start_many_compiles(jit *j, jit_kernel *kernels[MANY_KERNELS])
{
    for (uint32_t i = 0; i < MANY_KERNELS; i++)
        kernels[i] = create_kernel(j, 2 * i + 3, /*is_compiled_only=*/true);
}

static void release_all(jit *j, jit_kernel *kernels[MANY_KERNELS])
{
    for (size_t i = 0; i < MANY_KERNELS; i++)
        jit_kernel_release(kernels[i]);
    jit_destroy(j);
}

/* A kernel that is dropped while it waits for the service must still be compiled for its next user. */
static void kernels_may_go_and_come_back_while_they_wait(void **state)
{
    (void)state;
    jit *j = create_jit("", "off");
    jit_kernel *kernels[MANY_KERNELS];
    start_many_compiles(j, kernels);
    for (size_t i = 0; i < MANY_KERNELS; i++)
        jit_kernel_release(kernels[i]);
    start_many_compiles(j, kernels);
    jit_finish_compiling(j);
    for (uint32_t i = 0; i < MANY_KERNELS; i++)
        assert_true(is_compiled(kernels[i]) && runs_right(kernels[i], 2 * i + 3, 9));
    release_all(j, kernels);
}

/* The child must be able to use LLVM. The parent then destroys the compiler with jobs still queued. */
static void the_process_may_fork_while_the_service_works(void **state)
{
    (void)state;
    jit *j = create_jit("", "off");
    jit_kernel *kernels[MANY_KERNELS];
    start_many_compiles(j, kernels);
    for (unsigned i = 0; i < 3; i++) {
        pid_t child = fork();
        if (child == 0) {
            jit_kernel *kernel = create_kernel(create_jit("tier=jit", "off"), 3, false);
            _exit(!(is_compiled(kernel) && runs_right(kernel, 3, 9)));
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    release_all(j, kernels);
}

static size_t count_code_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return SIZE_MAX;
    size_t count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);)
        count += !strchr(line, '/') && (strstr(line, " r-xp ") || strstr(line, " r--p "));
    fclose(maps);
    return count;
}

static void a_kernel_takes_at_most_one_mapping(void **state)
{
    (void)state;
    jit *j = create_jit("", "off");
    jit_kernel *kernels[MANY_KERNELS];
    size_t before = count_code_mappings();
    start_many_compiles(j, kernels);
    jit_finish_compiling(j);
    assert_in_range(count_code_mappings(), before, before + MANY_KERNELS);
    release_all(j, kernels);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

static void cached_code_is_used_at_once(void **state)
{
    (void)state;
    char folder[] = TEST_BUILD_DIR "/tiers-XXXXXX";
    assert_non_null(mkdtemp(folder));
    for (unsigned run = 0; run < 2; run++) {
        jit *j = create_jit("", folder);
        jit_kernel *kernel = create_kernel(j, 3, false);
        assert_int_equal(is_compiled(kernel), run);
        assert_true(runs_right(kernel, 3, MANY_STEPS));
        jit_finish_compiling(j);
        jit_kernel_release(kernel);
        jit_destroy(j);
    }
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

/* One run of a program. Returns the number of short calls that it made before the kernel was hot. */
static unsigned count_calls_until_hot(const char *cache_folder, unsigned most)
{
    jit *j = create_jit("", cache_folder);
    jit_kernel *kernel = create_kernel(j, 3, false);
    unsigned calls = 0;
    for (; calls < most && !jit_kernel_is_hot(kernel); calls++)
        assert_true(runs_right(kernel, 3, 1000));
    jit_kernel_release(kernel);
    jit_destroy(j);
    return calls;
}

static void work_adds_up_over_runs(void **state)
{
    (void)state;
    char folder[] = TEST_BUILD_DIR "/tiers-XXXXXX";
    assert_non_null(mkdtemp(folder));
    unsigned nearly = count_calls_until_hot("off", UINT32_MAX) - 1;
    assert_int_equal(count_calls_until_hot(folder, nearly), nearly);
    assert_in_range(count_calls_until_hot(folder, nearly), 1, nearly / 2);
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_is_interpreted_until_it_is_hot),
        cmocka_unit_test(a_large_draw_starts_the_compile_before_any_run),
        cmocka_unit_test(equal_modules_share_a_kernel),
        cmocka_unit_test(code_is_swapped_in_under_running_threads),
        cmocka_unit_test(kernels_may_go_and_come_back_while_they_wait),
        cmocka_unit_test(the_process_may_fork_while_the_service_works),
        cmocka_unit_test(a_kernel_takes_at_most_one_mapping),
        cmocka_unit_test(cached_code_is_used_at_once),
        cmocka_unit_test(work_adds_up_over_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
