/* The benchmark's built-in scenes, one for each kind of frame that limits a software rasterizer. */
#pragma once

#include "client/load/load.h"

/* A scene's path is this, a name, and perhaps a colon and a factor for its triangles or draws. */
#define WORKLOAD_PREFIX "workload:"

scene_reader workload_read;

/* The path of each workload in turn, then NULL. */
const char *workload_path(size_t index);
