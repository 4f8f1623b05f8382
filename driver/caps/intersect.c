/* Each limit becomes the stricter of the two, by the kind that vk.xml gives it. A feature, an extension or a
 * format that the report does not list is withdrawn. A limit that it does not list stays. */
#include "driver/caps/intersect.h"

/* These describe how shaders run, which is the profile's to say. */
static bool belongs_to_profile(const char *name)
{
    static const char *const names[] = {"subgroupSize", "minSubgroupSize", "maxSubgroupSize", "strictLines"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return true;
    }
    return false;
}

static uint32_t as_bits(double number)
{
    return (uint32_t)CLAMP(number, 0, UINT32_MAX);
}

/* A double holds every limit but the largest 64-bit ones exactly, so a field changes only if `theirs` is
 * stricter. */
static void tighten(void *field, driver_field_type type, bool is_maximum, double theirs)
{
#define TIGHTEN(c_type, least, most)                                                        \
    if (is_maximum ? theirs < (double)*(c_type *)field : theirs > (double)*(c_type *)field) \
    *(c_type *)field = (c_type)CLAMP(theirs, least, most)
    switch (type) {
    case DRIVER_FIELD_BITS:
        *(uint32_t *)field &= as_bits(theirs);
        break;
    case DRIVER_FIELD_U32:
        TIGHTEN(uint32_t, 0, UINT32_MAX);
        break;
    case DRIVER_FIELD_I32:
        TIGHTEN(int32_t, INT32_MIN, INT32_MAX);
        break;
    case DRIVER_FIELD_U64:
        TIGHTEN(uint64_t, 0, 0x1p63);
        break;
    case DRIVER_FIELD_FLOAT:
        TIGHTEN(float, -0x1p63, 0x1p63);
        break;
    }
#undef TIGHTEN
}

static void tighten_limit(void *record, const driver_limit *limit, const json_t *value)
{
    size_t size = limit->type == DRIVER_FIELD_U64 ? sizeof(uint64_t) : sizeof(uint32_t),
           count = limit->size / size;
    for (size_t i = 0; i < count; i++) {
        bool is_maximum = limit->kind == DRIVER_LIMIT_RANGE ? i == 1 : limit->kind == DRIVER_LIMIT_MAX;
        double theirs;
        if (driver_report_number(count > 1 ? json_array_get(value, i) : value, &theirs))
            tighten((char *)record + limit->offset + i * size, limit->type, is_maximum, theirs);
    }
}

static VkFormatFeatureFlags read_mask(const json_t *format, const char *key)
{
    double bits;
    return driver_report_number(json_object_get(format, key), &bits) ? as_bits(bits) : 0;
}

static VkFormatProperties find_format(const driver_report *report, const driver_enumerant *format)
{
    char number[16], old_name[128];
    snprintf(number, sizeof number, "%u", format->value);
    snprintf(old_name, sizeof old_name, "%s_EXT", format->name);
    const json_t *found = json_object_get(report->formats, number)         ?: json_object_get(report->formats, format->name)
                          ?: json_object_get(report->formats, old_name);
    return (VkFormatProperties){read_mask(found, "linearTilingFeatures"),
                                read_mask(found, "optimalTilingFeatures"),
                                read_mask(found, "bufferFeatures")};
}

void driver_intersect(driver_offer *offer, const driver_report *report)
{
    tighten_limit(&offer->properties,
                  &(driver_limit){"apiVersion", offsetof(driver_properties, apiVersion), sizeof(uint32_t),
                                  DRIVER_FIELD_U32, DRIVER_LIMIT_MAX},
                  json_object_get(report->properties, "apiVersion"));
    for (const driver_limit *limit = driver_properties_limits; limit->name; limit++) {
        if (!belongs_to_profile(limit->name))
            tighten_limit(&offer->properties, limit, json_object_get(report->properties, limit->name));
    }
    for (const driver_limit *feature = driver_features_limits; feature->name; feature++)
        tighten_limit(&offer->features, feature,
                      json_object_get(report->features, feature->name) ?: json_false());
    for (driver_extension i = DRIVER_CORE + 1; i < DRIVER_EXTENSION_COUNT; i++)
        offer->extensions.enabled[i] &=
            json_object_get(report->extensions, driver_extension_table[i].properties.extensionName) != NULL;
    offer->limits_formats = true;
    for (size_t i = 0; i < DRIVER_FORMAT_COUNT; i++)
        offer->format_masks[i] = find_format(report, &driver_format_names[i]);
}
