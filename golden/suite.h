/* Finding the files of a suite, and picking the ones that this run is to do. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* A scene's golden is beside it, under the scene's file name with one of these after it. */
#define GOLDEN_SUFFIX ".golden.png"
#define GOLDEN_FLOAT_SUFFIX ".golden.exr"
_Static_assert(sizeof GOLDEN_SUFFIX == sizeof GOLDEN_FLOAT_SUFFIX,
               "a scene's name is its golden's, less a fixed length");

typedef ARRAY(const char *) golden_names;

/* Appends the paths, relative to `folder`, of the files in and below it, and sorts the list by bytes. Names
 * that start with a dot are left out. The strings live in the arena. */
bool golden_list_files(arena *a, const char *folder, golden_names *names, tw_error *error);

void golden_sort_names(golden_names *names);
/* Whether a sorted list holds a name. */
bool golden_has_name(const golden_names *names, const char *name);

typedef struct golden_selection {
    golden_names
        filters; /* a name must match one, if there are any: a part of it, or all of it by wildcards */
    unsigned shard, shard_count; /* from 1; a count of 0 for no sharding */
} golden_selection;

/* Reads "I/N". */
bool golden_parse_shard(const char *text, golden_selection *selection, tw_error *error);

bool golden_passes_filters(const char *name, const golden_names *filters);
/* Tests are dealt out to the shards in turn. Says whether the one at that index is this shard's. */
bool golden_is_in_shard(const golden_selection *selection, size_t index);
