/* Each entry is a file that is named for its key. The first hexadecimal digit of the key picks one of 16
 * shards. A shard is a subfolder with its own share of the size limit and its own least-recently-used
 * (LRU) eviction, so a store has to list only a sixteenth of the cache.
 *
 * An entry is written under a temporary name and then renamed, so a reader sees all of it or none. We do
 * not call fsync: the checksum in the header catches a file that a crash has damaged.
 *
 * Entries hold machine code, so we never use a shard or an entry that another user could have written. */
#include "base/os/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/limit.h"

enum {
    FORMAT_VERSION = 1,
    DEFAULT_MIB = 128,
    MAX_MIB = 1 << 20,
    BLOCK_SIZE = 4096, /* a file counts as whole blocks */
    KEY_LENGTH = sizeof(digest_text) - 1,
    NAME_SIZE = 80,
};

typedef struct entry_header {
    char magic[8];
    uint64_t version;
    digest key;
    uint64_t size, checksum; /* of what follows */
} entry_header;

static const char *variable(const char *name)
{
    return secure_getenv(name) ?: "";
}

/* The XDG specification says to ignore a relative path. */
static int write_folder(cache *c, const char *chosen)
{
    const char *xdg = variable("XDG_CACHE_HOME");
    const char *home = variable("HOME");
    char here[PATH_MAX];
    if (strcmp(chosen, "off") == 0)
        return 0;
    if (*chosen == '/')
        return snprintf(c->folder, sizeof c->folder, "%s", chosen);
    if (*chosen)
        return getcwd(here, sizeof here) ? snprintf(c->folder, sizeof c->folder, "%s/%s", here, chosen) : 0;
    if (*xdg == '/')
        return snprintf(c->folder, sizeof c->folder, "%s/tilewave", xdg);
    return *home == '/' ? snprintf(c->folder, sizeof c->folder, "%s/.cache/tilewave", home) : 0;
}

bool cache_init(cache *c, const tw_config *config, tw_error *error)
{
    const char *text = config->cache_size;
    char *end;
    long mib = strtol(text, &end, 10);
    if (*text && (*end || mib < 1 || mib > MAX_MIB))
        return error_set(error, "TILEWAVE_CACHE_SIZE is '%s'; expected a number of MiB from 1 to %d", text,
                         MAX_MIB);
    *c = (cache){.limit = (uint64_t)(*text ? mib : DEFAULT_MIB) << 20};
    bool is_debugging = *config->debug && strcmp(config->debug, "tier=jit") != 0;
    if (is_debugging || (size_t)write_folder(c, config->cache) >= sizeof c->folder)
        c->folder[0] = '\0';
    return true;
}

/* Opens a file or folder. Returns -1 unless it has the given type and only this user can write to it. */
static int open_private(int folder, const char *name, mode_t type, struct stat *info)
{
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || (fstat(fd, info) == 0 && (info->st_mode & (S_IFMT | S_IWGRP | S_IWOTH)) == type &&
                   info->st_uid == geteuid()))
        return fd;
    close(fd);
    return -1;
}

/* Like `mkdir -p`, with the mode 0700 that the XDG specification asks for. */
static void make_private_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

typedef enum shard_access {
    ONLY_EXISTING,
    CREATE_IF_MISSING
} shard_access;

static int open_shard(const cache *c, const char *name, shard_access wanted)
{
    if (!c->folder[0])
        return -1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%c", c->folder, name[0]);
    if (wanted == CREATE_IF_MISSING && access(path, F_OK) != 0)
        make_private_folders(path);
    return open_private(AT_FDCWD, path, S_IFDIR, &(struct stat){0});
}

static entry_header header_for(digest key, const void *data, size_t size)
{
    return (entry_header){
        {'T', 'i', 'l', 'e', 'w', 'a', 'v', 'e'}, FORMAT_VERSION, key, size, hash_bytes(data, size)};
}

static const void *read_entry(int fd, digest key, arena *a, size_t size)
{
    jmp_buf *on_failure = a->on_failure;
    a->on_failure = NULL;
    void *data = arena_alloc_raw(a, 1, size);
    a->on_failure = on_failure;
    entry_header found;
    if (!data || readv(fd, (struct iovec[]){{&found, sizeof found}, {data, size}}, 2) !=
                     (ssize_t)(sizeof found + size))
        return NULL;
    entry_header expected = header_for(key, data, size);
    if (memcmp(&found, &expected, sizeof found) != 0)
        return NULL;
    futimens(fd, NULL); /* eviction takes the modification time as the last use */
    return data;
}

const void *cache_load(const cache *c, digest key, arena *a, size_t *size)
{
    digest_text name = digest_spell(key);
    int shard = open_shard(c, name.text, ONLY_EXISTING);
    if (shard < 0)
        return NULL;
    struct stat info;
    int fd = open_private(shard, name.text, S_IFREG, &info);
    close(shard);
    if (fd < 0)
        return NULL;
    *size = (size_t)info.st_size - sizeof(entry_header);
    const void *data = *size <= c->limit / CACHE_SHARD_COUNT ? read_entry(fd, key, a, *size) : NULL;
    close(fd);
    return data;
}

typedef struct cached_file {
    struct timespec used;
    uint64_t size;
    char name[NAME_SIZE];
} cached_file;

static int latest_first(const void *left, const void *right)
{
    struct timespec a = ((const cached_file *)left)->used, b = ((const cached_file *)right)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec ? 1 : -1) : (int)(b.tv_nsec - a.tv_nsec);
}

/* Whether a name is that of an entry, or of a temporary file that was to become one. The folder may also
 * hold unrelated files, which eviction must leave alone. */
static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_LENGTH && strlen(name) < NAME_SIZE &&
           (!name[KEY_LENGTH] || strncmp(name + KEY_LENGTH, ".new.", strlen(".new.")) == 0);
}

/* Keeps the most recently used files that fit in `room` bytes, and deletes the others. */
static void evict(int shard, DIR *listing, uint64_t room)
{
    arena memory = {0};
    ARRAY(cached_file) files = {0};
    for (const struct dirent *each; (each = readdir(listing));) {
        struct stat info;
        if (!is_ours(each->d_name) || fstatat(shard, each->d_name, &info, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        cached_file file = {.used = info.st_mtim, .size = align_up(info.st_size, BLOCK_SIZE)};
        memcpy(file.name, each->d_name, strlen(each->d_name));
        if (!array_push(&memory, &files, file))
            break;
    }
    if (files.count)
        qsort(files.data, files.count, sizeof *files.data, latest_first);
    uint64_t total = 0;
    array_foreach (file, &files) {
        total += file->size;
        if (total > room)
            unlinkat(shard, file->name, 0);
    }
    arena_free(&memory);
}

static void write_entry(int shard, digest key, const void *data, size_t size)
{
    digest_text name = digest_spell(key);
    char stem[NAME_SIZE], temporary[NAME_SIZE];
    snprintf(stem, sizeof stem, "%s.new.", name.text);
    int fd = file_create_unique(shard, stem, S_IRUSR | S_IWUSR, temporary, sizeof temporary);
    if (fd < 0)
        return;
    entry_header header = header_for(key, data, size);
    bool is_whole = writev(fd, (struct iovec[]){{&header, sizeof header}, {(void *)data, size}}, 2) ==
                    (ssize_t)(sizeof header + size);
    if (close(fd) != 0 || !is_whole || renameat(shard, temporary, shard, name.text) != 0)
        unlinkat(shard, temporary, 0);
}

void cache_store(const cache *c, digest key, const void *data, size_t size)
{
    uint64_t share = c->limit / CACHE_SHARD_COUNT, needed = align_up(sizeof(entry_header) + size, BLOCK_SIZE);
    int fd = needed <= share && needed <= limit_file_size()
                 ? open_shard(c, digest_spell(key).text, CREATE_IF_MISSING)
                 : -1;
    if (fd < 0)
        return;
    DIR *shard = fdopendir(fd);
    if (!shard) {
        close(fd);
        return;
    }
    evict(fd, shard, share - needed);
    write_entry(fd, key, data, size);
    closedir(shard);
}
