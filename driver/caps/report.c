/* Reads a device report. Both formats list many values twice, under a core version and under an extension, so
 * the values are merged by name. A feature counts if any place says so, and of a property the first counts.
 */
#include "driver/caps/report.h"

#include <stdlib.h>

#include "base/os/file.h"
#include "driver/api/tables.h"

static uint32_t find_bit(const char *name)
{
    for (const driver_enumerant *bit = driver_bit_names; name && bit->name; bit++) {
        /* The name may end in the suffix of an extension that has since become core. */
        if (strncmp(name, bit->name, strlen(bit->name)) == 0 && strchr("_", name[strlen(bit->name)]) &&
            strstr(bit->name, "_BIT"))
            return bit->value;
    }
    return 0;
}

static bool read_digits(const char *text, double *number)
{
    char *end;
    int base = strncmp(text, "0x", 2) == 0 ? 16 : 10;
    *number = *text == '-' ? (double)strtoll(text, &end, base) : (double)strtoull(text, &end, base);
    return end != text && !*end;
}

bool driver_report_number(const json_t *value, double *number)
{
    const char *text = json_string_value(value);
    if (json_is_array(value)) {
        uint32_t bits = 0;
        for (size_t i = 0; i < json_array_size(value); i++)
            bits |= find_bit(json_string_value(json_array_get(value, i)));
        *number = bits;
        return true;
    }
    if (text && strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
        return read_digits(text, number);
    *number = text ? *text == 't' : json_is_true(value) ? 1 : json_number_value(value);
    return text || json_is_boolean(value) || json_is_number(value);
}

static void add_feature(driver_report *report, const char *name, const json_t *value)
{
    double number;
    if (name && driver_report_number(value, &number) && number != 0)
        json_object_set_new(report->features, name, json_true());
}

static void add_features(driver_report *report, json_t *object)
{
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value)
        add_feature(report, name, value);
}

static void add_property(driver_report *report, const char *name, json_t *value)
{
    if (name && value && !json_object_get(report->properties, name))
        json_object_set(report->properties, name, value);
}

/* These three members have other names in VkPhysicalDeviceVulkan11Properties, and so in driver_properties. */
static void add_subgroup_properties(driver_report *report, const json_t *object)
{
    add_property(report, "subgroupSupportedStages", json_object_get(object, "supportedStages"));
    add_property(report, "subgroupSupportedOperations", json_object_get(object, "supportedOperations"));
    add_property(report, "subgroupQuadOperationsInAllStages",
                 json_object_get(object, "quadOperationsInAllStages"));
}

static void add_properties(driver_report *report, json_t *object)
{
    json_object_update_missing(report->properties, object);
    json_object_update_missing(report->properties, json_object_get(object, "limits"));
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void read_gpuinfo(driver_report *report, const json_t *root)
{
    json_t *properties = json_object_get(root, "properties"), *extended = json_object_get(root, "extended"),
           *each;
    add_features(report, json_object_get(root, "features"));
    add_properties(report, properties);
    add_subgroup_properties(report, json_object_get(properties, "subgroupProperties"));
    static const char *const versions[] = {"core11", "core12", "core13", "core14"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        add_features(report, json_object_get(json_object_get(root, versions[i]), "features"));
        add_properties(report, json_object_get(json_object_get(root, versions[i]), "properties"));
    }
    size_t i;
    json_array_foreach (json_object_get(extended, "devicefeatures2"), i, each)
        add_feature(report, text_in(each, "name"), json_object_get(each, "supported"));
    json_array_foreach (json_object_get(extended, "deviceproperties2"), i, each)
        add_property(report, text_in(each, "name"), json_object_get(each, "value"));
    json_array_foreach (json_object_get(root, "extensions"), i, each)
        json_object_set(report->extensions, text_in(each, "extensionName"), each);
    json_array_foreach (json_object_get(root, "formats"), i, each) {
        double format = 0;
        driver_report_number(json_array_get(each, 0), &format);
        char number[32];
        snprintf(number, sizeof number, "%.0f", format);
        json_object_set(report->formats, number, json_array_get(each, 1));
    }
}

/* vulkaninfo writes the format of Khronos's Vulkan Profiles, which has each struct under its own name. */
static void read_vulkaninfo(driver_report *report, const json_t *device)
{
    const char *name;
    json_t *each, *properties = json_object_get(device, "properties");
    json_object_foreach (json_object_get(device, "features"), name, each)
        add_features(report, each);
    json_object_foreach (properties, name, each)
        add_properties(report, each);
    add_subgroup_properties(report, json_object_get(properties, "VkPhysicalDeviceSubgroupProperties"));
    json_object_update(report->extensions, json_object_get(device, "extensions"));
    json_object_foreach (json_object_get(device, "formats"), name, each)
        json_object_set(report->formats, name, json_object_get(each, "VkFormatProperties"));
}

static json_t *read_json(const char *path, tw_error *error)
{
    arena memory = {0};
    const char *text = file_read_text(&memory, path, error);
    json_error_t syntax;
    json_t *root = text ? json_loads(text, JSON_DECODE_INT_AS_REAL, &syntax) : NULL;
    if (text && !root)
        error_format(error, "%s:%d: %s", path, MAX(syntax.line, 1), syntax.text);
    arena_free(&memory);
    return root;
}

/* Returns what a report cannot do without and this one lacks, or NULL. */
static const char *find_missing_part(const driver_report *report)
{
    double version;
    if (!driver_report_number(json_object_get(report->properties, "apiVersion"), &version) ||
        version < VK_API_VERSION_1_0)
        return "apiVersion";
    return !json_object_get(report->properties, "maxImageDimension2D") ? "limits"
           : !json_object_size(report->features)                       ? "features"
           : !json_object_size(report->formats)                        ? "formats"
                                                                       : NULL;
}

bool driver_read_report(const char *path, driver_report *report, tw_error *error)
{
    json_t *root = read_json(path, error);
    if (!root)
        return false;
    *report = (driver_report){json_object(), json_object(), json_object(), json_object()};
    const json_t *device = json_object_get(json_object_get(root, "capabilities"), "device");
    if (device)
        read_vulkaninfo(report, device);
    else
        read_gpuinfo(report, root);
    json_decref(root);
    /* This extension has no struct of features, so a report of a Vulkan 1.1 device does not list its own. */
    add_feature(
        report, "shaderDrawParameters",
        json_boolean(json_object_get(report->extensions, VK_KHR_SHADER_DRAW_PARAMETERS_EXTENSION_NAME)));
    const char *missing = find_missing_part(report);
    if (missing)
        driver_free_report(report);
    return !missing ||
           error_set(error, "%s: has no %s; expected a report from vulkan.gpuinfo.org or 'vulkaninfo --json'",
                     path, missing);
}

void driver_free_report(driver_report *report)
{
    json_decref(report->features);
    json_decref(report->properties);
    json_decref(report->extensions);
    json_decref(report->formats);
}
