/* The limits of cgroups, read from trees as containers and service managers lay them out. */
#include "base/os/cgroup.h"
#include "tests/cli/run.h"

static void put(const char *root, const char *folder, const char *name, const char *text)
{
    run_expecting(0, WORDS("mkdir", "-p", format("%s/%s", root, folder)));
    write_text(format("%s/%s/%s", root, folder, name), text);
}

static void version_2_takes_the_tightest_group_above(void **state)
{
    (void)state;
    put("v2", "proc/self", "cgroup", "0::/jobs/build/step\n");
    put("v2", "sys/fs/cgroup/jobs/build/step", "memory.max", "max\n");
    put("v2", "sys/fs/cgroup/jobs/build/step", "cpu.max", "max 100000\n");
    assert_int_equal(cgroup_memory_limit("v2"), UINT64_MAX);
    assert_int_equal(cgroup_cpu_limit("v2"), UINT64_MAX);
    put("v2", "sys/fs/cgroup/jobs/build", "memory.max", "8589934592\n");
    put("v2", "sys/fs/cgroup/jobs", "memory.max", "6442450944\n");
    put("v2", "sys/fs/cgroup/jobs", "cpu.max", "250000 100000\n");
    assert_int_equal(cgroup_memory_limit("v2"), 6442450944);
    assert_int_equal(cgroup_cpu_limit("v2"), 3);
}

static void version_1_finds_a_containers_group_at_the_top(void **state)
{
    (void)state;
    put("v1", "proc/self", "cgroup",
        "5:cpuset:/other\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n");
    put("v1", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "536870912\n");
    put("v1", "sys/fs/cgroup/cpu", "cpu.cfs_period_us", "100000\n");
    put("v1", "sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cgroup_memory_limit("v1"), 536870912);
    assert_int_equal(cgroup_cpu_limit("v1"), UINT64_MAX);
    put("v1", "sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "200000\n");
    assert_int_equal(cgroup_cpu_limit("v1"), 2);
    assert_int_equal(cgroup_memory_limit("nowhere"), UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_takes_the_tightest_group_above),
        cmocka_unit_test(version_1_finds_a_containers_group_at_the_top),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
