/* How each primitive topology takes its vertices from a draw's sequence of vertices or indices. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "base/util.h"

typedef struct raster_topology {
    uint8_t vertex_count; /* of a primitive: 1, 2 or 3, or more for a patch or with adjacency */
    uint8_t span; /* how many elements of the sequence a primitive takes, with its adjacent vertices */
    uint8_t step; /* from the start of one primitive to the start of the next */
    /* The primitive's own vertices are at first, first + spacing and first + 2 * spacing in the span. */
    uint8_t first, spacing;
    bool alternates; /* every other triangle is wound backwards */
} raster_topology;

static const raster_topology raster_topologies[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1, 1, 0, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2, 2, 0, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 2, 1, 0, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3, 3, 0, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 3, 1, 0, 1, .alternates = true},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 3, 1, 0, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {2, 4, 4, 1, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {2, 4, 1, 1, 1, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {3, 6, 6, 0, 2, .alternates = false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {3, 6, 2, 0, 2, .alternates = true},
};
