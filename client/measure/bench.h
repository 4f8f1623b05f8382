/* The benchmark: times scenes on several Vulkan devices side by side. The device under test is the
 * subject, and those that it is compared with are its peers. */
#pragma once

#include "base/string_list.h"
#include "client/setup/render_settings.h"

enum {
    BENCH_MAX_DEVICES = 1 + STRING_LIST_CAPACITY
};

typedef struct bench_settings {
    render_settings render; /* its device is the subject */
    string_list peers;
    uint32_t rounds; /* 0 to fit the time */
    bool json, adds_defaults;
    bool first_frame_only; /* each round is a cold start in a new process, and later frames are not timed */
} bench_settings;

/* One scene on one device. Times are in seconds. */
typedef struct bench_figures {
    device_info device;
    double median, fastest, cpu_median;
    double spread; /* the interquartile range, as a share of the median */
    double first_frame, shader_to_frame;
    size_t peak_bytes;
    double differing; /* the share of pixels that are further from the subject's than is allowed */
} bench_figures;

typedef struct bench_result {
    const char *scene;
    bool is_refused; /* after a failure: some device could not take the scene */
    uint32_t rounds;
    bench_figures figures[BENCH_MAX_DEVICES]; /* the subject's, then the peers' */
} bench_result;

static inline const char *bench_device(const bench_settings *settings, size_t index)
{
    return index ? settings->peers.items[index - 1] : settings->render.device;
}

/* Sets the variables that turn the drivers' caches off, since times would otherwise depend on what earlier
 * runs left on disk. The user's own values stand, unless only first frames are timed. */
void bench_turn_caches_off(const bench_settings *settings);
/* Times one scene on the subject and on each peer. */
bool bench_measure(const bench_settings *settings, const char *scene_path, bench_result *result,
                   tw_error *error);
bool bench_pictures_agree(const bench_settings *settings, const bench_result *result);

/* bench_report.c: both print to standard output. */
void bench_print_table(const bench_settings *settings, const bench_result *results, size_t count);
bool bench_print_json(const bench_settings *settings, const bench_result *results, size_t count,
                      tw_error *error);
