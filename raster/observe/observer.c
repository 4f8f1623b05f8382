/* Reads the request, keeps count of passes and frames, and makes the files of shaders, counters, maps and
 * frames. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/os/file.h"
#include "raster/observe/internal.h"

enum {
    LONGEST_DEBUG_NAME = 60
};

static bool read_request(raster_observer *o, const char *folder, tw_error *error)
{
    size_t size;
    const char *path = arena_printf(&o->memory, "%s/" OBSERVE_REQUEST_FILE, folder);
    const observe_request *request = path ? (const void *)file_read(&o->memory, path, &size, error) : NULL;
    if (!request)
        return path ? false : error_set(error, "out of memory");
    if (size != sizeof *request || request->version != OBSERVE_VERSION)
        return error_set(error, "the command and the driver are of different versions");
    memcpy(&o->request, request, size);
    o->folder = arena_strdup(&o->memory, folder);
    if (getrandom(&o->id, sizeof o->id, 0) < 0)
        return error_set(error, "%s", strerror(errno));
    o->check_path =
        o->request.checks ? arena_printf(&o->memory, "%s/check-%016" PRIx64 ".json", folder, o->id) : NULL;
    return (o->folder && !o->check_path != o->request.checks) || error_set(error, "out of memory");
}

raster_observer *raster_observer_create(const tw_config *config, tw_error *error)
{
    raster_observer *o = calloc(1, sizeof *o);
    if (!o) {
        error_format(error, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&o->lock, NULL);
    o->request.last_frame = UINT32_MAX;
    if (!*config->observe || read_request(o, config->observe, error))
        return o;
    error_prepend(error, "TILEWAVE_OBSERVE: ");
    raster_observer_destroy(o);
    return NULL;
}

static size_t map_size(raster_map map)
{
    return (size_t)map.width * map.height * sizeof *map.pixels;
}

void raster_observer_destroy(raster_observer *o)
{
    if (!o)
        return;
    array_foreach (map, &o->maps) {
        if (map->pixels)
            munmap(map->pixels, map_size(*map));
    }
    raster_prints_free(&o->prints);
    pthread_mutex_destroy(&o->lock);
    arena_free(&o->trace_memory);
    arena_free(&o->memory);
    free(o);
}

const observe_request *raster_observer_request(const raster_observer *o)
{
    return &o->request;
}

const char *raster_observer_check_path(const raster_observer *o)
{
    return o->check_path;
}

void raster_observer_append(const raster_observer *o, observe_writer *w, observe_record_kind kind)
{
    tw_error error;
    if (!observe_append(w, kind, o->folder, &error))
        fprintf(stderr, "tilewave: an observation is lost: %s\n", error.text);
}

void raster_observer_note(raster_observer *o, const char *text)
{
    if (!o->folder) {
        fprintf(stderr, "tilewave: %s\n", text);
        return;
    }
    observe_writer w = {0};
    observe_put_text(&w, text);
    raster_observer_append(o, &w, OBSERVE_NOTE_RECORD);
}

/* Zeros that last in a new file. The space is allocated now, since a full disk would otherwise raise SIGBUS
 * later. */
static void *map_new_file(const char *path, size_t size, tw_error *error)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int cause = file < 0 ? errno : posix_fallocate(file, 0, (off_t)size);
    void *memory = cause ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        error_format(error, "%s: cannot write: %s", path, strerror(cause ?: errno));
    if (file >= 0)
        close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

uint32_t raster_observer_wanted(const raster_observer *o, const ir_spirv_source *source)
{
    if (o->request.nudge)
        return 1 << OBSERVE_NUDGE;
    bool shows = o->request.shown_line && source->stage == IR_STAGE_FRAGMENT;
    return ir_spirv_prints(source) << OBSERVE_PRINT | shows << OBSERVE_SHOW |
           o->request.counts_work << OBSERVE_WORK;
}

/* The path of a shader's files, without an extension. */
static const char *name_shader(const raster_observer *o, arena *a, const ir_spirv_source *source)
{
    char *name = arena_printf(a, "%.*s", LONGEST_DEBUG_NAME,
                              source->debug_name && *source->debug_name ? source->debug_name : "shader");
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) && isascii(*c) ? *c : '_';
    return arena_printf(a, "%s/%s-%08" PRIx32, o->folder, name,
                        (uint32_t)hash_bytes(source->words, source->word_count * sizeof *source->words));
}

void raster_observer_save_shader(raster_observer *o, arena *a, ir_spirv_source *source)
{
    if (!o->folder)
        return;
    const char *name = name_shader(o, a, source), *path = arena_printf(a, "%s.spv", name);
    tw_error error;
    source->listing = arena_printf(a, "%s" OBSERVE_LISTING_EXTENSION, name);
    if (access(path, F_OK) != 0 &&
        !file_write(path, source->words, source->word_count * sizeof *source->words, &error))
        raster_observer_note(o, error.text);
}

bool raster_observer_adopt(raster_observer *o, raster_shader *shader, const ir_observations *observations,
                           const ir_spirv_source *source, tw_error *error)
{
    arena *a = shader->module->arena;
    raster_observed_shader *observed = arena_new(a, raster_observed_shader);
    *observed =
        (raster_observed_shader){o->id + ++o->shader_count, .prints = ir_wants(observations, OBSERVE_PRINT)};
    array_foreach (site, &observations->sites) {
        observe_site copy = *site;
        bool is_same_file = site > observations->sites.data && site->file == site[-1].file;
        copy.file =
            is_same_file ? observed->sites.data[observed->sites.count - 1].file : arena_strdup(a, site->file);
        copy.name = arena_strdup(a, site->name);
        copy.types = arena_strdup(a, site->types);
        array_push(a, &observed->sites, copy);
    }
    shader->observed = observed;
    if (!o->folder)
        return true;
    const char *name = name_shader(o, a, source);
    if (observations->counter_count) {
        observed->counters = map_new_file(arena_printf(a, "%s%016" PRIx64, name, observed->id),
                                          observations->counter_count * sizeof(observe_counter), error);
        if (!observed->counters)
            return false;
        observed->counter_count = observations->counter_count;
    }
    observe_writer w = {0};
    observe_shader header = {observed->id, (uint32_t)observed->sites.count, observed->counter_count,
                             shader->module->profile->subgroup_size};
    observe_put(&w, &header, sizeof header);
    observe_put_text(&w, name);
    observe_put_sites(&w, &observed->sites);
    raster_observer_append(o, &w, OBSERVE_SHADER_RECORD);
    return true;
}

void raster_observer_release(const raster_shader *shader)
{
    if (shader->observed && shader->observed->counters)
        munmap(shader->observed->counters, shader->observed->counter_count * sizeof(observe_counter));
}

bool raster_observer_is_active(const raster_observer *o)
{
    return o->pass_count >= o->request.first_pass && o->frame_count >= o->request.first_frame &&
           o->frame_count <= o->request.last_frame;
}

static raster_map find_map(raster_observer *o, uint32_t width, uint32_t height)
{
    array_foreach (map, &o->maps) {
        if (map->width == width && map->height == height)
            return *map;
    }
    raster_map map = {width, height, NULL};
    tw_error error = {"out of memory"};
    const char *path = arena_printf(&o->memory, "%s/map-%016" PRIx64 "-%zu", o->folder, o->id, o->maps.count);
    map.pixels =
        path && array_reserve(&o->memory, &o->maps, 1) ? map_new_file(path, map_size(map), &error) : NULL;
    array_push(&o->memory, &o->maps, map);
    if (!map.pixels) {
        raster_observer_note(o, error.text);
        return map;
    }
    observe_writer w = {0};
    observe_put(&w, (uint32_t[]){width, height}, 2 * sizeof(uint32_t));
    observe_put_text(&w, path);
    raster_observer_append(o, &w, OBSERVE_MAP_RECORD);
    return map;
}

void raster_observer_begin_pass(raster_observer *o,
                                const raster_image *const colors[RASTER_MAX_COLOR_TARGETS], uint32_t width,
                                uint32_t height)
{
    const observe_request *request = &o->request;
    bool is_active = o->folder && raster_observer_is_active(o), has_color = false;
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        o->colors[i] = colors[i];
        has_color |= colors[i] != NULL;
    }
    bool has_size =
        !request->pass_size[0] || (request->pass_size[0] == width && request->pass_size[1] == height);
    o->traces_pass = is_active && request->traces_pixel && has_size && request->traced[0] < width &&
                     request->traced[1] < height;
    bool has_map = is_active && has_color && (request->counts_work || request->shown_line);
    o->map = has_map ? find_map(o, width, height) : (raster_map){0};
}

bool raster_observer_traces_pass(const raster_observer *o)
{
    return o->traces_pass;
}

void raster_observer_publish(raster_observer *o)
{
    raster_prints_write(&o->prints);
    raster_trace_publish(o);
}

void raster_observer_end_pass(raster_observer *o)
{
    if (o->traces_pass)
        raster_trace_end_pass(o);
    o->pass_count++;
}

/* Every format of a swapchain is BGRA. */
static bool save_frame(const raster_observer *o, arena *a, const raster_image *image, tw_error *error)
{
    uint32_t width = image->levels[0].width, height = image->levels[0].height;
    size_t count = 2 + (size_t)width * height;
    uint32_t *words = arena_array(a, uint32_t, count);
    const char *path = arena_printf(a, "%s/" OBSERVE_FRAME_FILE, o->folder, o->frame_count);
    if (!words || !path)
        return error_set(error, "out of memory for frame %u", o->frame_count);
    words[0] = width;
    words[1] = height;
    uint8_t *out = (uint8_t *)&words[2];
    for (uint32_t y = 0; y < height; y++) {
        const uint8_t *in = raster_image_row(image, 0, y, 0);
        for (uint32_t x = 0; x < width; x++, in += 4)
            out = mempcpy(out, (uint8_t[]){in[2], in[1], in[0], UINT8_MAX}, 4);
    }
    return file_write(path, words, count * sizeof *words, error);
}

static bool is_frame_wanted(const raster_observer *o)
{
    bool is_listed = !o->request.listed_count;
    for (uint32_t i = 0; i < MIN(o->request.listed_count, OBSERVE_MAX_LISTED_FRAMES); i++)
        is_listed |= o->request.listed_frames[i] == o->frame_count;
    return is_listed && o->request.saves_frames && raster_observer_is_active(o);
}

void raster_observer_present(raster_observer *o, const raster_image *image)
{
    arena scratch = {0};
    tw_error error;
    if (is_frame_wanted(o) && !save_frame(o, &scratch, image, &error))
        raster_observer_note(o, error.text);
    arena_free(&scratch);
    o->frame_count += o->frame_count < UINT32_MAX;
}
