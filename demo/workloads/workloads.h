/* The benchmark's built-in scenes, one for each kind of frame that limits a software rasterizer. */
#pragma once

#include "client/load/common/reader.h"

/* A scene's path is this, a name, and perhaps a colon and a factor for its triangles or draws. */
#define WORKLOAD_PREFIX "workload:"

/* For scene_options.generator. */
extern const scene_generator workload_generator;

/* The path of each workload in turn, then NULL. */
const char *workload_path(size_t index);
/* Whether that workload uses a stage that many devices lack, such as tessellation. False past the last. */
bool workload_needs_optional_feature(size_t index);
