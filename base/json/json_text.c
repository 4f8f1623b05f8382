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

static char *end_of_string(char *quote)
{
    char *at = quote + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at != 0);
}

/* Where a comment that starts here ends, or NULL. */
static char *end_of_comment(char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : NULL;
}

void json_blank_comments(char *text)
{
    char *last = NULL,
         *comma = NULL; /* the last character that counts, and the same if it is a comma after a value */
    for (char *at = text; *(at += strspn(at, " \t\n"));) {
        char *end = end_of_comment(at);
        if (!end && *at == '/')
            return; /* the parser will stop here */
        for (; end && at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
        if (end)
            continue;
        if (comma && (*at == '}' || *at == ']'))
            *comma = ' ';
        comma = *at == ',' && last && !strchr(",[{", *last) ? at : NULL;
        last = at;
        at = *at == '"' ? end_of_string(at) : at + 1;
    }
}
