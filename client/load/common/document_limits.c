/* Counts the JSON values, draws and vertices that a file asks for before the work is done, so that a file
 * past a limit is refused quickly. */
#include "client/scene/limits.h"

#include "client/load/common/document.h"

void doc_check_size(doc_reader *r, const char *text, size_t size)
{
    size_t values = 0;
    bool in_string = false;
    for (size_t i = 0; i < size && values <= SCENE_MAX_JSON_VALUES; i++) {
        if (text[i] == '"')
            in_string = !in_string;
        else if (in_string)
            i += text[i] == '\\';
        else
            values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    }
    if (values > SCENE_MAX_JSON_VALUES)
        doc_fail(doc_root(r), "its JSON has more than the limit of %d values", SCENE_MAX_JSON_VALUES);
}

void doc_check_draw_count(doc_value cause, size_t more)
{
    if (cause.reader->scene->draw_count + more > SCENE_MAX_DRAWS)
        doc_fail(cause, "the scene has more than the limit of %d draws", SCENE_MAX_DRAWS);
}

void doc_add_draw(doc_value cause, scene_pass *pass, const scene_draw *draw)
{
    scene *s = cause.reader->scene;
    doc_check_draw_count(cause, 1);
    s->draw_count++;
    if (draw->mesh)
        s->drawn_vertex_count += draw->mesh->indices ? draw->mesh->index_count : draw->mesh->vertex_count;
    if (s->drawn_vertex_count > SCENE_MAX_DRAWN_VERTICES)
        doc_fail(cause, "the scene draws more than the limit of %d vertices a frame",
                 SCENE_MAX_DRAWN_VERTICES);
    array_push(&s->memory, &pass->draws, *draw);
}
