/* Makes up for the places where assimp reads an everyday file differently from other viewers. */
#pragma once

#include <assimp/scene.h>

#include "base/arena.h"

/* mend_file.c: the bytes that assimp is to read in place of the model's. `data` has a NUL after it, and may
 * be changed. NULL when memory runs out. */
char *mend_file(arena *a, const char *path, char *data, size_t *size);

/* mend_scene.c: corrects what it has imported, in place. */
void mend_scene(const struct aiScene *model, const char *path, bool heeds_up_axis);
