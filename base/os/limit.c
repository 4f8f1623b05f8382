/* Reads and sets the resource limits with getrlimit and setrlimit, and reads the memory in use from
 * /proc/self/statm. */
#include "base/os/limit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/util.h"

/* The columns of /proc/self/statm. */
enum {
    ALL_PAGES = 0,
    DATA_PAGES = 5
};

static uint64_t limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

/* Avoids stdio, which allocates, because memory may be nearly used up. Returns 0 if there is no /proc. */
static uint64_t bytes_in_use(unsigned column)
{
    char text[256] = "", *next = text;
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    uint64_t pages = 0;
    for (unsigned i = 0; length > 0 && i <= column; i++)
        pages = strtoull(next, &next, 10);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

static uint64_t left_of(int resource, unsigned column)
{
    uint64_t limit = limit_on(resource), used = limit == UINT64_MAX ? 0 : bytes_in_use(column);
    return limit - MIN(used, limit);
}

uint64_t limit_memory_left(void)
{
    uint64_t addresses = left_of(RLIMIT_AS, ALL_PAGES), data = left_of(RLIMIT_DATA, DATA_PAGES);
    return MIN(addresses, data);
}

uint64_t limit_data_in_use(void)
{
    return bytes_in_use(DATA_PAGES);
}

static void set_soft_limit(int resource, uint64_t bytes)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return;
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    setrlimit(resource, &limit);
}

void limit_set_data(uint64_t bytes)
{
    set_soft_limit(RLIMIT_DATA, bytes);
}

void limit_allow_addresses(uint64_t bytes)
{
    uint64_t used = bytes_in_use(ALL_PAGES);
    if (used && used + bytes < limit_on(RLIMIT_AS))
        set_soft_limit(RLIMIT_AS, used + bytes);
}

uint64_t limit_file_size(void)
{
    return limit_on(RLIMIT_FSIZE);
}
