/* File access through POSIX descriptors. A file is replaced atomically: we write a temporary file in the
 * same folder, and rename it over the original. */
#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/os/clock.h"
#include "base/os/limit.h"
#include "base/text.h"

static bool read_all(int fd, char *data, size_t capacity, size_t *size)
{
    *size = 0;
    while (*size < capacity) {
        ssize_t got = read(fd, data + *size, capacity - *size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return false;
        *size += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static char *read_open_file(arena *a, int fd, const char *path, size_t limit, size_t *size, tw_error *error)
{
    struct stat info = {0};
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) {
        error_format(error, "%s: not a regular file, but %s", path,
                     S_ISDIR(info.st_mode) ? "a folder" : "a device or a pipe");
        return NULL;
    }
    if ((size_t)info.st_size > limit) {
        error_format(error, "%s: the file is too large: %lld bytes (the limit is %zu MiB)", path,
                     (long long)info.st_size, limit >> 20);
        return NULL;
    }
    /* If the allocation jumped to `on_failure`, the descriptor would leak. */
    jmp_buf *on_failure = a->on_failure;
    a->on_failure = NULL;
    char *data = arena_alloc_raw(a, 1, (size_t)info.st_size + 1);
    a->on_failure = on_failure;
    if (!data) {
        error_format(error, "%s: not enough memory for its %lld bytes", path, (long long)info.st_size);
        return NULL;
    }
    if (!read_all(fd, data, (size_t)info.st_size, size)) {
        error_format(error, "%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    data[*size] = '\0';
    return data;
}

char *file_read_at_most(arena *a, const char *path, size_t limit, size_t *size, tw_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a pipe must not hang */
    if (fd < 0) {
        error_format(error, "%s: cannot open: %s", path, strerror(errno));
        return NULL;
    }
    size_t unwanted;
    char *data = read_open_file(a, fd, path, limit, size ? size : &unwanted, error);
    close(fd);
    return data;
}

char *file_read(arena *a, const char *path, size_t *size, tw_error *error)
{
    return file_read_at_most(a, path, FILE_MAX_SIZE, size, error);
}

char *file_read_text(arena *a, const char *path, tw_error *error)
{
    size_t size;
    const char *bytes = file_read_at_most(a, path, TEXT_MAX_SIZE, &size, error);
    char *text = bytes ? text_decode(a, bytes, size, error) : NULL;
    if (bytes && !text)
        error_prepend(error, "%s: ", path);
    return text;
}

uint64_t file_hash(const char *path)
{
    arena scratch = {0};
    size_t size;
    tw_error ignored;
    const char *bytes = file_read(&scratch, path, &size, &ignored);
    uint64_t hash = bytes ? hash_bytes(bytes, size) : 0;
    arena_free(&scratch);
    return hash;
}

/* Closes `fd` in any case. On failure errno holds the cause. */
static bool write_and_close(int fd, const char *data, size_t size, bool sync)
{
    bool ok = true;
    while (ok && size) {
        ssize_t put = write(fd, data, size);
        ok = put >= 0 || errno == EINTR;
        if (put > 0) {
            data += put;
            size -= (size_t)put;
        }
    }
    ok = ok && (!sync || fdatasync(fd) == 0);
    int cause = errno;
    bool closed = close(fd) == 0;
    if (!ok)
        errno = cause;
    return ok && closed;
}

/* mkostemp would do, but it takes neither a folder's descriptor nor a mode that the umask then narrows. */
int file_create_unique(int folder, const char *stem, mode_t mode, char *name, size_t capacity)
{
    enum {
        ATTEMPTS = 100
    };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        unsigned long long number;
        if (getrandom(&number, sizeof number, GRND_NONBLOCK) != sizeof number)
            number = clock_nanoseconds(); /* a sandbox may forbid the call */
        if ((size_t)snprintf(name, capacity, "%s%016llx.tmp", stem, number) >= capacity) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
    return -1;
}

/* A write past `ulimit -f` raises SIGXFSZ, which would kill a program that has loaded the driver. */
static bool fits_size_limit(uint64_t size)
{
    if (size <= limit_file_size())
        return true;
    errno = EFBIG;
    return false;
}

static bool replace_file(const char *path, const struct stat *old, const void *data, size_t size)
{
    const char *slash = strrchr(path, '/');
    char stem[PATH_MAX], temporary[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s.tilewave-", slash ? (int)(slash + 1 - path) : 0, path);
    int fd =
        fits_size_limit(size) ? file_create_unique(AT_FDCWD, stem, 0666, temporary, sizeof temporary) : -1;
    if (fd < 0)
        return false;
    if (old)
        fchmod(fd, old->st_mode & 0777);
    if (write_and_close(fd, data, size, old != NULL) && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool file_write(const char *path, const void *data, size_t size, tw_error *error)
{
    struct stat old;
    char resolved[PATH_MAX];
    bool ok;
    if (stat(path, &old) != 0) {
        ok = replace_file(path, NULL, data, size);
    } else if (S_ISREG(old.st_mode)) {
        ok = realpath(path, resolved) && replace_file(resolved, &old, data, size);
    } else {
        int fd = open(path, O_WRONLY | O_CLOEXEC);
        ok = fd >= 0 && write_and_close(fd, data, size, false);
    }
    return ok || error_set(error, "%s: cannot write: %s", path, strerror(errno));
}

bool file_append(const char *path, const void *data, size_t size, tw_error *error)
{
    struct stat old = {0};
    bool is_limited = stat(path, &old) != 0 || S_ISREG(old.st_mode);
    int fd = !is_limited || fits_size_limit((uint64_t)old.st_size + size)
                 ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)
                 : -1;
    return (fd >= 0 && write_and_close(fd, data, size, false)) ||
           error_set(error, "%s: cannot write: %s", path, strerror(errno));
}

bool file_make_folder(const char *path, tw_error *error)
{
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix)
        return error_set(error, "%s: the path is too long", path);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return error_set(error, "%s: cannot create the folder: %s", prefix, strerror(errno));
    }
    struct stat info;
    return (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) || error_set(error, "%s: not a folder", path);
}

bool file_make_parent(const char *path, tw_error *error)
{
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
    return !*folder || file_make_folder(folder, error);
}

bool file_is_same(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

const char *file_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder == '/' ? folder : P_tmpdir;
}
