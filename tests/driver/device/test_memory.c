/* Tests the driver's use of the process's memory. Given a number as its argument, the leak test creates that
 * many devices and prints its measurements. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/driver/draw.h"

enum {
    WARM_UP_ROUNDS = 3,
    HEAP_SLACK = 8 << 10,
    MAPPED_SLACK = 2, /* stretches of code */
};

static unsigned long rounds = 12;

typedef struct usage {
    size_t heap, code_count, writable_code_count, resident_kib;
} usage;

static usage measure(void)
{
    struct mallinfo2 heap = mallinfo2();
    usage u = {.heap = heap.uordblks + heap.hblkhd};
    FILE *maps = fopen("/proc/self/smaps", "re");
    REQUIRE(maps);
    for (char line[8192]; fgets(line, sizeof line, maps);) {
        if (strncmp(line, "Rss:", 4) == 0)
            u.resident_kib += strtoul(line + 4, NULL, 10);
        if (strncmp(line, "VmFlags:", 8) == 0 && strstr(line, " ex")) {
            u.code_count++;
            u.writable_code_count += strstr(line, " wr") != NULL;
        }
    }
    fclose(maps);
    return u;
}

/* Draws on a new device, with a different shader for each number. Returns the memory usage while the shader's
 * code is loaded. */
static usage draw_number(unsigned long number)
{
    void *state;
    gpu_set_up_unvalidated(&state);
    gpu *g = state;
    gpu_image *target = draw_begin(g);
    draw_everywhere(
        g, arena_printf(&g->memory, FRAGMENT_OUTPUT "void main() { result = vec4(%lu, 0, 0, 0); }", number));
    expect_pixel(draw_end(g, target), 1, 1, 0, (vec4){(float)number});
    usage u = measure();
    assert_int_equal(gpu_tear_down(&state), 0);
    return u;
}

static void devices_and_pipelines_leave_nothing_behind(void **state)
{
    (void)state;
    shaderc_compiler_t compiler = shaderc_compiler_initialize(); /* so that its tables are made once */
    for (unsigned i = 0; i < WARM_UP_ROUNDS; i++)
        draw_number(i);
    usage before = measure();
    for (unsigned long i = 0; i < rounds; i++)
        draw_number(WARM_UP_ROUNDS + i);
    usage after = measure();
    print_message("%lu devices: heap %zu -> %zu bytes, resident %zu -> %zu KiB\n", rounds, before.heap,
                  after.heap, before.resident_kib, after.resident_kib);
    assert_in_range(after.heap, 0, before.heap + HEAP_SLACK);
    assert_in_range(after.code_count, 0, before.code_count + MAPPED_SLACK);
    shaderc_compiler_release(compiler);
}

/* After this call, Linux ends the process if this thread or a later one asks for memory that is both writable
 * and executable. */
static bool forbid_writable_code(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, PROT_WRITE | PROT_EXEC),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PROT_WRITE | PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(filter), filter}) == 0;
}

static void code_is_never_writable(void **state)
{
    (void)state;
    setenv("TILEWAVE_DEBUG", "tier=jit", true);
    usage before = measure(), during = draw_number(1);
    if (!during.code_count)
        skip(); /* an emulator's /proc may lack the flags */
    assert_true(during.code_count > before.code_count);
    assert_int_equal(during.writable_code_count, 0);
    if (!forbid_writable_code())
        skip();
    draw_number(2);
}

int main(int argc, char **argv)
{
    /* The C library counts the blocks in a thread's own free lists as in use. */
    if (!getenv("GLIBC_TUNABLES") && setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", true) == 0)
        execv(argv[0], argv);
    if (argc > 1)
        rounds = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_and_pipelines_leave_nothing_behind),
        cmocka_unit_test(code_is_never_writable),
    };
    return getenv("TILEWAVE_TEST_DRIVER") ? TEST_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
