/* Makes the temporary folder and the request, and afterwards parses the log and reads the files that it
 * names. */
#include "client/explain/observation.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"
#include "client/explain/sources.h"
#include "client/glsl/token.h"

static const char variable[] = "TILEWAVE_OBSERVE";

const char *observation_path(const observation *o, const char *name)
{
    return arena_printf(o->memory, "%s/%s", o->folder, name);
}

bool observation_begin(arena *a, observe_request request, observation *o, tw_error *error)
{
    request.version = OBSERVE_VERSION;
    *o = (observation){a, .request = request, .reads_any_file = true};
    char *folder = arena_printf(a, "%s/tilewave-XXXXXX", file_temporary_folder());
    if (!mkdtemp(folder))
        return error_set(error, "%s: cannot create a folder: %s", file_temporary_folder(), strerror(errno));
    o->folder = folder;
    setenv(variable, folder, true);
    return file_write(observation_path(o, OBSERVE_REQUEST_FILE), &request, sizeof request, error) &&
           file_write(observation_path(o, OBSERVE_LOG_FILE), "", 0, error);
}

glsl_strings observation_list_files(const observation *o, const char *pattern)
{
    glsl_strings paths = {0};
    DIR *folder = opendir(o->folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (fnmatch(pattern, entry->d_name, 0) == 0)
            array_push(o->memory, &paths, observation_path(o, entry->d_name));
    }
    if (folder)
        closedir(folder);
    return paths;
}

static const void *read_exactly(observation *o, const char *path, size_t wanted, tw_error *error)
{
    size_t size;
    const char *data = file_read(o->memory, path, &size, error);
    if (data && size != wanted)
        error_format(error, "%s: the driver has not finished this file", path);
    return data && size == wanted ? data : NULL;
}

static bool read_shader(observation *o, observe_reader *record, hash_map *by_id, tw_error *error)
{
    observed_shader *shader = arena_new(o->memory, observed_shader);
    const observe_shader *header = &shader->header;
    observe_get(record, &shader->header, sizeof *header);
    const char *name = observe_get_text(record);
    shader->sites = arena_array(o->memory, observe_site, header->site_count);
    for (uint32_t i = 0; i < header->site_count; i++) {
        observe_site *site = &shader->sites[i];
        *site = observe_get_site(record);
        glsl_restore_names((char *)site->name);
        site->file += observe_is_built_in(site->file) ? strspn(site->file, "./") : 0;
    }
    array_push(o->memory, &o->shaders, shader);
    *hash_map_slot(o->memory, by_id, &header->id, sizeof header->id) = shader;
    if (header->counter_count)
        shader->counters = read_exactly(o, arena_printf(o->memory, "%s%016" PRIx64, name, header->id),
                                        header->counter_count * sizeof(observe_counter), error);
    return shader->counters || !header->counter_count;
}

static bool read_map(observation *o, observe_reader *record, tw_error *error)
{
    uint32_t size[2];
    observe_get(record, size, sizeof size);
    observed_map map = {
        size[0], size[1],
        read_exactly(o, observe_get_text(record), (size_t)size[0] * size[1] * sizeof(observe_pixel), error)};
    return map.pixels && array_push(o->memory, &o->maps, map);
}

static void read_event(observation *o, observe_reader *record, const hash_map *by_id)
{
    observed_event e = {0};
    observe_get(record, &e.facts, sizeof e.facts);
    e.label = observe_get_text(record);
    e.shader = hash_map_get(by_id, &e.facts.shader, sizeof e.facts.shader);
    e.word_count = e.shader ? (size_t)(record->end - record->at) / sizeof *e.words : 0;
    e.words = arena_copy(o->memory, record->at, e.word_count * sizeof *e.words);
    array_push(o->memory, &o->events, e);
}

static bool read_log(observation *o, tw_error *error)
{
    size_t size;
    const char *bytes = file_read(o->memory, observation_path(o, OBSERVE_LOG_FILE), &size, error);
    bool ok = bytes;
    hash_map by_id = {0}, notes = {0};
    observe_record_kind kind;
    for (observe_reader log = {bytes, bytes ? bytes + size : NULL}, record;
         ok && observe_next_record(&log, &kind, &record);) {
        if (kind == OBSERVE_SHADER_RECORD) {
            ok = read_shader(o, &record, &by_id, error);
        } else if (kind == OBSERVE_MAP_RECORD) {
            ok = read_map(o, &record, error);
        } else if (kind == OBSERVE_EVENT_RECORD) {
            read_event(o, &record, &by_id);
        } else if (kind == OBSERVE_PASS_RECORD) {
            array_push(o->memory, &o->passes, (observe_event){0});
            observe_get(&record, &o->passes.data[o->passes.count - 1], sizeof(observe_event));
        } else {
            void **seen = hash_map_slot(o->memory, &notes, record.at, (size_t)(record.end - record.at));
            if (!*seen)
                fprintf(stderr, "tilewave: %s\n", observe_get_text(&record));
            *seen = o;
        }
    }
    return ok;
}

bool observation_collect(observation *o, tw_error *error)
{
    unsetenv(variable);
    glsl_strings reports = observation_list_files(o, "check-*.json");
    array_foreach (path, &reports) {
        if (!findings_read_report(o->memory, *path, &o->findings, error))
            return false;
    }
    finding_sort(o->findings.data, o->findings.count);
    return read_log(o, error);
}

void observation_end(observation *o)
{
    if (!o->folder)
        return;
    unsetenv(variable);
    glsl_strings paths = observation_list_files(o, "*");
    array_foreach (path, &paths) {
        if (!file_has_extension(*path, OBSERVE_LISTING_EXTENSION))
            unlink(*path);
    }
    rmdir(o->folder);
    o->folder = NULL;
}

const char *observation_frame_path(const observation *o, uint32_t number)
{
    return observation_path(o, arena_printf(o->memory, OBSERVE_FRAME_FILE, number));
}

bool observation_read_frame(const observation *o, arena *a, uint32_t number, picture *frame)
{
    size_t size, header = 2 * sizeof(uint32_t);
    char *data = file_read(a, observation_frame_path(o, number), &size, &(tw_error){0});
    if (!data || size < header)
        return false;
    *frame = (picture){((uint32_t *)data)[0], ((uint32_t *)data)[1], .pixels = (uint8_t *)data + header};
    return size == header + picture_byte_count(frame);
}

/* The frames that lead up to the one that is asked for are checked, since their faults stay in the picture,
 * but not observed. */
static bool aim_request(const player *p, const scene_frame *frame, observe_request *request, tw_error *error)
{
    const scene *s = &p->scene;
    const scene_image *shown = s->readout.image;
    uint32_t width = shown->width ?: p->size.width, height = shown->height ?: p->size.height,
             *pixel = request->traced;
    if (request->traces_pixel && (pixel[0] >= width || pixel[1] >= height))
        return error_set(error, "%s: the pixel (%u, %u) is outside the picture, which is %ux%u", s->path,
                         pixel[0], pixel[1], width, height);
    if (request->traces_pixel && s->bottom_up)
        pixel[1] = height - 1 - pixel[1];
    request->pass_size[0] = width;
    request->pass_size[1] = height;
    request->first_pass =
        scene_has_feedback(s) && !request->checks ? (uint64_t)MAX(frame->index, 0) * s->passes.count : 0;
    request->last_frame = UINT32_MAX;
    return true;
}

static void describe_scene(const scene *s, observation *o)
{
    o->is_bottom_up = s->bottom_up;
    o->reads_any_file = false;
    array_foreach (pass, &s->passes)
        array_push(o->memory, &o->pass_names,
                   (*pass)->target->pass_name ? arena_strdup(o->memory, (*pass)->target->pass_name) : NULL);
    array_foreach (path, &s->files)
        sources_offer(o, (glsl_source){*path, NULL});
    array_foreach (source, &s->inline_sources)
        sources_offer(o, *source);
    array_foreach (f, &o->findings) {
        if (s->bottom_up && f->map)
            findings_flip(o->memory, f);
    }
    array_foreach (text, &s->webgl_errors)
        findings_add_refusal(o->memory, *text, &o->findings);
}

bool observation_of_scene(arena *a, const char *path, const render_settings *options,
                          const scene_frame *frame, observe_request request, observation *o, tw_error *error)
{
    player p;
    *o = (observation){0};
    bool ok = player_load(&p, path, &options->player, error);
    scene_frame chosen =
        frame ? *frame
              : scene_frame_after(player_frame_at(&p, p.time, SCENE_FRAME_RATE), options->first_frame);
    ok = ok && aim_request(&p, &chosen, &request, error) && observation_begin(a, request, o, error) &&
         render_once(&p, options, &chosen, a, &o->picture, error) && observation_collect(o, error);
    o->frame = chosen;
    if (ok)
        describe_scene(&p.scene, o);
    player_close(&p);
    return ok && observation_check_device(o, error);
}

bool observation_check_device(const observation *o, tw_error *error)
{
    return observation_list_files(o, "*.spv").count || o->passes.count ||
           error_set(error, "only Tilewave can check a shader or explain it, and this one ran on another "
                            "device or target");
}
