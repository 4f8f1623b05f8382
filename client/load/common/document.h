/* Checked access to the JSON of a scene's file. Every message names the member at fault. */
#pragma once

#include <jansson.h>

#include "client/scene/scene.h"

typedef struct doc_reader {
    scene *scene;
    arena scratch;
    json_t *root;
    const char *text; /* of the JSON, if messages are to give lines */
    tw_error *error;
    jmp_buf failed;
} doc_reader;

/* A JSON value that knows where it is, for messages. `json` is NULL when the file leaves it out. */
typedef struct doc_value {
    doc_reader *reader;
    json_t *json;
    const char *json_path; /* such as meshes[2].primitives[0].mode */
} doc_value;

/* Calls `read`, then frees the JSON and the scratch memory. False if the reading failed. */
bool doc_run(doc_reader *r, void (*read)(doc_reader *r));
/* Sets `root`, with Jansson's decoding flags, or else the error. Too much JSON ends the reading. */
bool doc_parse(doc_reader *r, const char *text, size_t size, size_t flags);

/* The rest may end the reading. A value that is absent gives the fallback; one of the wrong type fails. */

_Noreturn void doc_fail(doc_value at, const char *format, ...) PRINTF_LIKE(2);
/* Ends the reading with the error that another reader has set, preceded by the value's JSON path. */
_Noreturn void doc_pass_on_error(doc_value at);
/* Sets `root` and `text` from the scene's own file, in whatever encoding an editor saved it. */
void doc_read_text(doc_reader *r);
doc_value doc_root(doc_reader *r);
doc_value doc_member(doc_value object, const char *key);
doc_value doc_required(doc_value object, const char *key);
size_t doc_length(doc_value array);
doc_value doc_item(doc_value array, size_t index);
uint32_t doc_unsigned(doc_value value, uint32_t fallback);
double doc_number(doc_value value, double fallback);
/* Leaves `numbers` as they are when the array is absent. */
void doc_numbers(doc_value array, double *numbers, size_t count);
bool doc_flag(doc_value value);
const char *doc_text(doc_value value, const char *fallback);

/* document_limits.c: each fails past a limit of client/scene/limits.h. */

/* For JSON that is yet to be parsed, whose values would each take memory. */
void doc_check_size(doc_reader *r, const char *text, size_t size);
/* Whether the scene has room for so many more draws. */
void doc_check_draw_count(doc_value cause, size_t more);
void doc_add_draw(doc_value cause, scene_pass *pass, const scene_draw *draw);
