/* Shared memory is an anonymous file, from memfd_create. */
#include "driver/core/shared_memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

bool driver_map_shared_memory(driver_shared_memory *memory, size_t size, int file)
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
    if (ftruncate(file, (off_t)size) == 0 && driver_map_shared_memory(memory, size, file))
        return true;
    int cause = errno;
    close(file);
    errno = cause;
    return false;
}

void driver_free_shared_memory(const driver_shared_memory *memory)
{
    if (memory->address) {
        munmap(memory->address, memory->size);
        close(memory->file);
    }
}
