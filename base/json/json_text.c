/* Replaces the invalid bytes in a copy of the text. The copy is a tw_error, so a longer text is cut off at
 * the length of a message. */
#include "base/json/json_text.h"

#include "base/text.h"

json_t *json_of_text(const char *text)
{
    tw_error clean;
    error_format(&clean, "%s", text);
    for (char *at = clean.text; *at; at += text_character_length(at)) {
        if (!text_character_length(at))
            *at = '?';
    }
    return json_string(clean.text);
}
