/* Reads a bad scene in this process, which is far quicker than starting the command. */
#pragma once

/* Expects a message that starts so. `setting` is NAME=VALUE, or NULL. */
void expect_load_error(const char *path, const char *setting, const char *message);
