/* Shared memory is an anonymous file, from memfd_create. */
#include "driver/core/shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map(driver_shared_memory *memory, size_t size, int file)
{
    void *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (address != MAP_FAILED)
        *memory = (driver_shared_memory){address, size, file};
    return address != MAP_FAILED;
}

bool driver_create_shared_memory(driver_shared_memory *memory, size_t size)
{
    int file = memfd_create("tilewave", MFD_CLOEXEC);
    if (file < 0)
        return false;
    if (ftruncate(file, (off_t)size) == 0 && map(memory, size, file))
        return true;
    int cause = errno;
    close(file);
    errno = cause;
    return false;
}

bool driver_import_shared_memory(driver_shared_memory *memory, size_t size, int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && (size_t)status.st_size >= size && map(memory, size, file);
}

VkResult driver_export_shared_memory(VkInstance instance, const driver_shared_memory *memory, int *out)
{
    *out = fcntl(memory->file, F_DUPFD_CLOEXEC, 0);
    return *out >= 0 ? VK_SUCCESS
                     : driver_fail(instance, VK_ERROR_TOO_MANY_OBJECTS, "cannot export a file descriptor: %s",
                                   strerror(errno));
}

void driver_free_shared_memory(const driver_shared_memory *memory)
{
    if (memory->address) {
        munmap(memory->address, memory->size);
        close(memory->file);
    }
}
