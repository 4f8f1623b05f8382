/* Which picture of a capture belongs to which scene. The arenas here must have `on_failure`.
 *
 * A picture is named by the end of its scene's path: the file name, after as many folders as tell it from the
 * others. The index also identifies the whole path, so that a later capture of another `main.frag` does not
 * take its place. Paths differ between machines, so a scene that is not recorded gets the picture whose path
 * ends most like its own. For a picture that the index does not list, its name is all that is known of that
 * path.
 */
#pragma once

#include "base/picture/picture.h"
#include "golden/suite.h"

/* What tells a scene from others. A capture is passed around, so it gets no folder's name, only hashes. */
typedef struct capture_scene {
    const char *hashed_path; /* the path from the root, with a hash in place of each name */
    const char *relative; /* a hash of the path from the capture, which holds when both are moved together */
    const char *hash;     /* of the scene's own file */

    /* These are NULL in an index. */
    const char *path;     /* from the root, as valid UTF-8 */
    const char *raw_path; /* the same, as the file system spells it */
} capture_scene;

typedef ARRAY(capture_scene) capture_scenes;

typedef struct capture_entry {
    const char *picture; /* within the folder */
    capture_scene of;
} capture_entry;

typedef struct capture_index {
    const char *folder, *device;
    ARRAY(capture_entry) entries; /* the latest is last */
} capture_index;

/* The folder must exist. */
capture_scenes capture_identify(arena *a, const char *folder, const golden_names *paths);

/* Chooses the path for a new picture of one of a command's scenes, and records it in the index. */
const char *capture_place_picture(arena *a, capture_index *index, const capture_scenes *scenes, size_t which,
                                  const picture *rendered);

/* The path of the picture of one of a command's scenes. NULL, with the cause alone, if it has none. */
const char *capture_find_picture(arena *a, const capture_index *index, const capture_scenes *scenes,
                                 size_t which, tw_error *error);
