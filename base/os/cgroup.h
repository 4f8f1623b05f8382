/* The limits that a container or a service manager sets on the process, through cgroups of version 1 or 2.
 * Each is the tightest of the process's own group and the groups above it, and UINT64_MAX where there is
 * none.
 *
 * `root` is the folder that holds `proc` and `sys`: "" for the machine's own. */
#pragma once

#include <stdint.h>

/* The CPU quota, rounded up to whole CPUs. */
uint64_t cgroup_cpu_limit(const char *root);
/* In bytes. */
uint64_t cgroup_memory_limit(const char *root);
