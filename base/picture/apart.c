/* Decodes in a child process. Its answer is a `reply`, the pixels, and then each text's key and value. */
#include <errno.h>

#include "base/picture/codec.h"
#include "base/process/subprocess.h"

typedef struct request {
    picture_decoder *decode;
    const uint8_t *data;
    size_t size;
} request;

typedef struct reply {
    _Alignas(16) picture decoded; /* without pixels on failure */
    tw_error error;
} reply;

static void answer(void *context, FILE *out)
{
    const request *asked = context;
    arena memory = {0};
    reply r = {0};
    if (!asked->decode(&memory, asked->data, asked->size, PICTURE_FLOATS, &r.decoded, &r.error))
        r.decoded = (picture){0};
    fwrite(&r, sizeof r, 1, out);
    if (r.decoded.pixels)
        fwrite(r.decoded.pixels, 1, picture_byte_count(&r.decoded), out);
    for (size_t i = 0; i < r.decoded.text_count; i++)
        fprintf(out, "%s%c%s%c", r.decoded.texts[i].key, 0, r.decoded.texts[i].value, 0);
}

bool picture_decode_apart(picture_decoder *decode, arena *a, const uint8_t *data, size_t size, picture *out,
                          tw_error *error)
{
    const double base_seconds = 4, seconds_per_byte = 0.5 / (1 << 20);
    text_buffer output = {0};
    subprocess_budget budget = {base_seconds + seconds_per_byte * (double)size, SUBPROCESS_MEMORY};
    subprocess_outcome outcome = subprocess_run(a, answer, &(request){decode, data, size}, budget, &output);
    if (outcome == SUBPROCESS_NOT_STARTED)
        return error_set(error, "cannot start a process to decode it: %s", strerror(errno));
    if (outcome != SUBPROCESS_DONE)
        return error_set(error,
                         "its decoder crashed, or ran out of time or memory; the file is probably damaged");
    const reply *r = (const reply *)output.data;
    if (!r->decoded.pixels)
        return error_set(error, "%s", r->error.text);
    *out = r->decoded;
    out->pixels = (uint8_t *)output.data + sizeof *r;
    picture_text *texts = arena_array(a, picture_text, out->text_count);
    const char *at = (const char *)out->pixels + picture_byte_count(out);
    for (size_t i = 0; texts && i < out->text_count; i++) {
        texts[i] = (picture_text){at, at + strlen(at) + 1};
        at = texts[i].value + strlen(texts[i].value) + 1;
    }
    out->texts = texts;
    return texts || error_set(error, "not enough memory for its texts");
}
