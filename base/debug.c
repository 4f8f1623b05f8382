/* Searches the comma-separated list in TILEWAVE_DEBUG. The list is scanned again for each query. */
#include "base/debug.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    pthread_mutex_t lock;
    bool is_configured;
    char words[4096];
} settings = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void keep_words(const char *words)
{
    snprintf(settings.words, sizeof settings.words, "%s", words);
    settings.is_configured = true;
}

void debug_configure(const tw_config *config)
{
    pthread_mutex_lock(&settings.lock);
    keep_words(config->debug);
    pthread_mutex_unlock(&settings.lock);
}

/* The caller must unlock. */
static const char *lock_words(void)
{
    pthread_mutex_lock(&settings.lock);
    if (!settings.is_configured)
        keep_words(config_read().debug);
    return settings.words;
}

/* What follows `word` in the next entry of `list` that starts with it, or NULL. */
static const char *find(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *entry = list; entry; entry = strchr(entry, ',')) {
        entry += *entry == ',';
        if (strncmp(entry, word, length) == 0 && strchr(",=", entry[length]))
            return entry + length;
    }
    return NULL;
}

/* Whether the rest of an entry, after its word, is `=value`, or with no value, is nothing. */
static bool has_value(const char *rest, const char *value)
{
    if (!value)
        return *rest != '=';
    return *rest == '=' && strcspn(rest + 1, ",") == strlen(value) &&
           strncmp(rest + 1, value, strlen(value)) == 0;
}

bool debug_has(const char *word, const char *value)
{
    const char *rest = find(lock_words(), word);
    while (rest && !has_value(rest, value))
        rest = find(rest, word);
    pthread_mutex_unlock(&settings.lock);
    return rest;
}

unsigned debug_number(const char *word, unsigned otherwise)
{
    const char *rest = find(lock_words(), word);
    unsigned number = rest && *rest == '=' ? (unsigned)strtoul(rest + 1, NULL, 10) : otherwise;
    pthread_mutex_unlock(&settings.lock);
    return number;
}
