/* The tables that generator/ writes from vk.xml at build time: extensions, entry points, and the members of
 * the feature and property structs. extensions.txt and the API version decide what goes into them.
 *
 * Vulkan offers most features and properties twice, in the struct of a whole version and in the small struct
 * of the extension that introduced them. The driver states each value once, in a flat record:
 * `driver_features` or `driver_properties`, which have one field for each distinct member name. A map says
 * which field stands behind each member of each struct. For example, `timelineSemaphore` is a member of both
 * VkPhysicalDeviceVulkan12Features and VkPhysicalDeviceTimelineSemaphoreFeatures, and both are answered from
 * driver_features.timelineSemaphore. */
#pragma once

#include "driver/api/api.h"

/* The kind of object that an entry point is called on, or that an extension extends. */
typedef enum driver_level {
    DRIVER_LEVEL_GLOBAL, /* no object, as for vkCreateInstance */
    DRIVER_LEVEL_INSTANCE,
    DRIVER_LEVEL_PHYSICAL_DEVICE,
    DRIVER_LEVEL_DEVICE, /* a device, a queue or a command buffer */
} driver_level;

typedef struct driver_extension_info {
    VkExtensionProperties properties;
    driver_level level; /* the instance or the device */
} driver_extension_info;

/* Indexed by driver_extension. The row of DRIVER_CORE is zero. */
extern const driver_extension_info driver_extension_table[DRIVER_EXTENSION_COUNT];

typedef struct driver_entry_point {
    const char *name;
    PFN_vkVoidFunction function;
    driver_level level;
    driver_extension extension; /* DRIVER_CORE for a command of the API version */
    uint32_t version;           /* the least that a device must have */
} driver_entry_point;

/* An alias has a row of its own with the same function. A command that several extensions bring has a row for
 * each of them. */
extern const driver_entry_point driver_entry_points[];
extern const size_t driver_entry_point_count;

typedef struct driver_member_map {
    uint16_t struct_offset, record_offset, size;
} driver_member_map;

typedef struct driver_struct_map {
    VkStructureType type;
    const char *name;
    const driver_member_map *members; /* in the struct's order, without sType and pNext */
    size_t member_count;
} driver_struct_map;

typedef struct driver_record_map {
    driver_struct_map base;           /* the struct of Vulkan 1.0, which has no sType */
    const driver_struct_map *chained; /* the structs that may be in a pNext chain */
    size_t chained_count;
} driver_record_map;

extern const driver_record_map driver_features_map, driver_properties_map;

/* Answers a query from `record`: fills in `base`, and every struct of `chain` that the map knows. Other
 * structs are left alone, and `chain` may be NULL. */
void driver_answer_query(const driver_record_map *map, const void *record, void *base, void *chain);

typedef enum driver_field_type {
    DRIVER_FIELD_BITS, /* a VkBool32 or a bitmask */
    DRIVER_FIELD_U32,
    DRIVER_FIELD_I32,
    DRIVER_FIELD_U64,
    DRIVER_FIELD_FLOAT,
} driver_field_type;

/* vk.xml's `limittype`. */
typedef enum driver_limit_kind {
    DRIVER_LIMIT_MAX,   /* a program may use this much at most, or these bits */
    DRIVER_LIMIT_MIN,   /* this much at least, as with an alignment */
    DRIVER_LIMIT_RANGE, /* a least value, and then a greatest */
} driver_limit_kind;

/* A field of a record that says what a program may do. It may be an array. */
typedef struct driver_limit {
    const char *name;
    uint16_t offset, size;
    driver_field_type type;
    driver_limit_kind kind;
} driver_limit;

typedef struct driver_enumerant {
    const char *name;
    uint32_t value;
} driver_enumerant;

/* Each of these ends with a row that has no name. There are DRIVER_FORMAT_COUNT formats. */
extern const driver_limit driver_features_limits[], driver_properties_limits[];
extern const driver_enumerant driver_format_names[], driver_bit_names[];
