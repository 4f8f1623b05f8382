#include "cli/json_text.h"

#include "golden/markup.h"

json_t *json_of_text(const char *text)
{
    tw_error clean;
    error_format(&clean, "%s", text);
    for (char *at = clean.text; *at; at += markup_character_length(at)) {
        if (!markup_character_length(at))
            *at = '?';
    }
    return json_string(clean.text);
}
