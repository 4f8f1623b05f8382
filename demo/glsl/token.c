/* The scanner behind the rewriting of fragment shaders. */
#include "demo/glsl/token.h"

#include <ctype.h>

static const char *skip_blanks(const char *text)
{
    for (;;) {
        if (isspace((unsigned char)*text)) {
            text++;
        } else if (text[0] == '/' && text[1] == '/') {
            while (*text && (*text != '\n' || text[-1] == '\\'))
                text++;
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

glsl_token glsl_token_at(const char *text)
{
    glsl_token token = {skip_blanks(text), 0};
    while (isalnum((unsigned char)token.start[token.length]) || token.start[token.length] == '_')
        token.length++;
    if (!token.length && *token.start)
        token.length = 1;
    return token;
}

bool glsl_token_in(glsl_token token, const char *list)
{
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == token.length && memcmp(list, token.start, length) == 0)
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}
