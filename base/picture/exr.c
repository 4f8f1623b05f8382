/* Reads and writes OpenEXR through its C library, which is loaded when it is first needed. A file is cut into
 * chunks, each a few rows or a tile, and the library converts one chunk's channels to or from our floats. */
#include <openexr.h>

#include "base/os/library.h"
#include "base/picture/codec.h"

/* clang-format off */
#define EXR_SYMBOLS(X) \
    X(exr_, start_read) X(exr_, start_write) X(exr_, finish) X(exr_, get_default_error_message) \
    X(exr_, get_storage) X(exr_, get_compression) \
    X(exr_, get_data_window) X(exr_, get_tile_sizes) X(exr_, get_scanlines_per_chunk) \
    X(exr_, get_attribute_count) X(exr_, get_attribute_by_index) X(exr_, read_tile_chunk_info) \
    X(exr_, read_scanline_chunk_info) X(exr_, decoding_initialize) X(exr_, decoding_choose_default_routines) \
    X(exr_, decoding_run) X(exr_, decoding_destroy) X(exr_, add_part) X(exr_, initialize_required_attr_simple) \
    X(exr_, add_channel) X(exr_, attr_set_string) X(exr_, write_header) X(exr_, write_scanline_chunk_info) \
    X(exr_, encoding_initialize) X(exr_, encoding_choose_default_routines) X(exr_, encoding_run) \
    X(exr_, encoding_destroy)
/* clang-format on */

typedef struct exr_file {
    LIBRARY_TABLE(EXR_SYMBOLS) call;
    exr_context_t context;
    exr_result_t result; /* of the last call */
    arena *memory;
    text_buffer bytes;
    picture p;
    unsigned channels_found;                                /* a bit for each of RGBA */
    exr_result_t (*compress)(exr_encode_pipeline_t *steps); /* the library's own */
} exr_file;

/* Whether a function of the library worked on the file's first part. */
#define ON_PART(f, function, ...) (!((f)->result = (f)->call.function((f)->context, 0, __VA_ARGS__)))

static const char *const channel_names[] = {"R", "G", "B", "A"};

static int64_t measure(exr_const_context_t context, void *file)
{
    (void)context;
    return (int64_t)((exr_file *)file)->bytes.count;
}

static int64_t read_bytes(exr_const_context_t context, void *file, void *to, uint64_t count, uint64_t offset,
                          exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    const text_buffer *bytes = &((exr_file *)file)->bytes;
    offset = MIN(offset, bytes->count);
    count = MIN(count, bytes->count - offset);
    memcpy(to, bytes->data + offset, count);
    return (int64_t)count;
}

static int64_t write_bytes(exr_const_context_t context, void *file, const void *from, uint64_t count,
                           uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    exr_file *f = file;
    size_t end = MAX(offset + count, f->bytes.count);
    if (!array_reserve(f->memory, &f->bytes, end - f->bytes.count))
        return -1;
    memcpy(f->bytes.data + offset, from, count);
    f->bytes.count = end;
    return (int64_t)count;
}

static void stay_quiet(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static bool load_library(exr_file *f, exr_context_initializer_t *setup, tw_error *error)
{
    *setup = (exr_context_initializer_t)EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup->user_data = f;
    setup->error_handler_fn = stay_quiet;
    return LIBRARY_LOAD(&f->call, EXR_SYMBOLS, EXR_SONAME) ||
           error_set(error,
                     "an EXR picture needs the library " EXR_SONAME "; install it (libopenexr-3-1-30 on "
                     "Debian and Ubuntu)");
}

/* Which of RGBA a channel is, or -1. Luminance goes to red. A layer's name may come first, as in
 * "Combined.R". */
static int channel_index(const char *name)
{
    const char *dot = strrchr(name, '.'), *letter = dot ? dot + 1 : name;
    for (int c = 0; c < 4; c++) {
        if (strcmp(letter, channel_names[c]) == 0)
            return c;
    }
    return strcmp(name, "Y") == 0 ? 0 : -1;
}

/* Points a chunk's channels at their first pixel in the picture. Of several layers, the first is taken. */
static void place_channels(exr_file *f, exr_coding_channel_info_t *channels, int count, size_t pixel)
{
    f->channels_found = 0;
    for (exr_coding_channel_info_t *each = channels; each < channels + count; each++) {
        int c = channel_index(each->channel_name);
        bool is_taken =
            c >= 0 && !(f->channels_found >> c & 1) && each->x_samples == 1 && each->y_samples == 1;
        each->decode_to_ptr = is_taken ? f->p.pixels + (4 * pixel + c) * sizeof(float) : NULL;
        each->user_data_type = EXR_PIXEL_FLOAT;
        each->user_bytes_per_element = sizeof(float);
        each->user_pixel_stride = (int32_t)picture_pixel_size(&f->p);
        each->user_line_stride = each->user_pixel_stride * (int32_t)f->p.width;
        f->channels_found |= is_taken ? 1u << c : 0;
    }
}

static bool read_chunk(exr_file *f, const exr_chunk_info_t *chunk, uint32_t x, uint32_t y)
{
    exr_decode_pipeline_t steps = {0};
    if (!ON_PART(f, decoding_initialize, chunk, &steps))
        return false;
    place_channels(f, steps.channels, steps.channel_count, (size_t)y * f->p.width + x);
    bool ok = ON_PART(f, decoding_choose_default_routines, &steps) && ON_PART(f, decoding_run, &steps);
    f->call.decoding_destroy(f->context, &steps);
    return ok;
}

static bool read_chunks(exr_file *f, int32_t first_row)
{
    exr_storage_t storage;
    int32_t width = (int32_t)f->p.width, height;
    exr_compression_t compression;
    if (!ON_PART(f, get_storage, &storage) || !ON_PART(f, get_compression, &compression))
        return false;
    /* OpenEXR 3.1 decodes these two to the wrong values. */
    if (compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A) {
        f->result = EXR_ERR_FEATURE_NOT_IMPLEMENTED;
        return false;
    }
    bool is_tiled = storage == EXR_STORAGE_TILED;
    bool ok = is_tiled ? ON_PART(f, get_tile_sizes, 0, 0, &width, &height)
                       : ON_PART(f, get_scanlines_per_chunk, &height);
    for (int32_t y = 0; ok && y < (int32_t)f->p.height; y += height) {
        for (int32_t x = 0; ok && x < (int32_t)f->p.width; x += width) {
            exr_chunk_info_t chunk;
            ok = (is_tiled ? ON_PART(f, read_tile_chunk_info, x / width, y / height, 0, 0, &chunk)
                           : ON_PART(f, read_scanline_chunk_info, first_row + y, &chunk)) &&
                 read_chunk(f, &chunk, (uint32_t)x, (uint32_t)y);
        }
    }
    return ok;
}

/* A picture with one colour channel is grey, and one without alpha is opaque. */
static void fill_missing_channels(exr_file *f)
{
    bool is_grey = (f->channels_found & 7) == 1;
    for (int c = 0; c < 4; c++) {
        for (size_t i = 0; !(f->channels_found >> c & 1) && i < picture_pixel_count(&f->p); i++)
            picture_set_value(&f->p, i, c, c == 3 ? 1 : is_grey ? picture_value(&f->p, i, 0) : 0);
    }
}

static void read_texts(exr_file *f)
{
    int32_t count = 0;
    f->call.get_attribute_count(f->context, 0, &count);
    picture_text *texts = arena_array(f->memory, picture_text, count);
    for (int32_t i = 0; texts && i < count; i++) {
        const exr_attribute_t *each;
        if (ON_PART(f, get_attribute_by_index, EXR_ATTR_LIST_FILE_ORDER, i, &each) &&
            each->type == EXR_ATTR_STRING && each->string->str)
            texts[f->p.text_count++] = (picture_text){each->name, each->string->str};
    }
    f->p.texts = texts;
}

/* It runs under picture_decode_apart, and leaves the file open, since the texts live in it. */
bool picture_decode_exr(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                        tw_error *error)
{
    exr_file f = {.memory = a, .bytes = {(char *)data, size, size}, .p.depth = depth};
    exr_context_initializer_t setup;
    if (!load_library(&f, &setup, error))
        return false;
    setup.read_fn = read_bytes;
    setup.size_fn = measure;
    exr_attr_box2i_t window;
    if (f.call.start_read(&f.context, "picture", &setup) || !ON_PART(&f, get_data_window, &window))
        return error_set(error, "unreadable EXR: its header is cut off or damaged");
    f.p.width = (uint32_t)window.max.x - (uint32_t)window.min.x + 1;
    f.p.height = (uint32_t)window.max.y - (uint32_t)window.min.y + 1;
    if (!picture_allocate(a, &f.p, error))
        return false;
    if (!read_chunks(&f, window.min.y))
        return error_set(
            error, "unreadable EXR: %s",
            f.result == EXR_ERR_FEATURE_NOT_IMPLEMENTED
                ? "this version of OpenEXR cannot decode its compression; save it with ZIP or PIZ"
                : "its pixels are cut off or damaged");
    if (!(f.channels_found & 7))
        return error_set(error, "the EXR has none of the channels R, G, B and Y");
    fill_missing_channels(&f);
    read_texts(&f);
    *out = f.p;
    return true;
}

static bool write_header(exr_file *f)
{
    int part;
    f->result = f->call.add_part(f->context, NULL, EXR_STORAGE_SCANLINE, &part);
    bool ok = !f->result && ON_PART(f, initialize_required_attr_simple, (int32_t)f->p.width,
                                    (int32_t)f->p.height, EXR_COMPRESSION_ZIP);
    for (int c = picture_is_opaque(&f->p) ? 2 : 3; ok && c >= 0; c--)
        ok = ON_PART(f, add_channel, channel_names[c], EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    for (size_t i = 0; ok && i < f->p.text_count; i++)
        ok = ON_PART(f, attr_set_string, f->p.texts[i].key, f->p.texts[i].value);
    return ok && !(f->result = f->call.write_header(f->context));
}

/* A reader takes a chunk of its full size to be uncompressed. OpenEXR 3.1 overlooks that when compressing
 * leaves the size the same, and would write a file that reads as noise. */
static exr_result_t compress_chunk(exr_encode_pipeline_t *steps)
{
    const exr_file *f = steps->encoding_user_data;
    exr_result_t result = f->compress(steps);
    if (!result && steps->compressed_bytes == steps->packed_bytes)
        memmove(steps->compressed_buffer, steps->packed_buffer, steps->packed_bytes);
    return result;
}

static bool write_chunks(exr_file *f)
{
    int32_t rows;
    bool ok = ON_PART(f, get_scanlines_per_chunk, &rows);
    for (int32_t y = 0; ok && y < (int32_t)f->p.height; y += rows) {
        exr_chunk_info_t chunk;
        exr_encode_pipeline_t steps = {0};
        if (!ON_PART(f, write_scanline_chunk_info, y, &chunk) ||
            !ON_PART(f, encoding_initialize, &chunk, &steps))
            return false;
        place_channels(f, steps.channels, steps.channel_count, (size_t)y * f->p.width);
        ok = ON_PART(f, encoding_choose_default_routines, &steps);
        f->compress = steps.compress_fn;
        steps.compress_fn = compress_chunk;
        steps.encoding_user_data = f;
        ok = ok && ON_PART(f, encoding_run, &steps);
        f->call.encoding_destroy(f->context, &steps);
    }
    return ok;
}

uint8_t *picture_encode_exr(arena *a, const picture *p, size_t *size, tw_error *error)
{
    exr_file f = {.memory = a, .p = *p};
    exr_context_initializer_t setup;
    if (!load_library(&f, &setup, error) || !picture_convert(a, &f.p, PICTURE_FLOATS, error))
        return NULL;
    setup.write_fn = write_bytes;
    f.result = f.call.start_write(&f.context, "picture", EXR_WRITE_FILE_DIRECTLY, &setup);
    bool ok = !f.result && write_header(&f) && write_chunks(&f);
    exr_result_t finished = f.call.finish(&f.context);
    *size = f.bytes.count;
    if (ok && !finished)
        return (uint8_t *)f.bytes.data;
    error_format(error, "cannot encode an EXR: %s",
                 f.call.get_default_error_message(ok ? finished : f.result));
    return NULL;
}
