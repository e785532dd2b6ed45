#include "json.h"

#include <stdlib.h>
#include <string.h>

/* The value that follows the punctuation at `text`, if its list or object has another. */
static const char *value_after(const char *text) {
    text += strspn(text, ",: ");
    return strchr("]}", *text) ? NULL : text;
}

const char *json_first(const char *list) {
    return list && (*list == '[' || *list == '{') ? value_after(list + 1) : NULL;
}

const char *json_next(const char *item) {
    bool in_string = false;
    for (int depth = 0; item && *item; item++) {
        if (*item == '\\' && item[1]) item++;
        else if (*item == '"') in_string = !in_string;
        else if (in_string) continue;
        else if (depth == 0 && strchr(",:]}", *item)) return value_after(item);
        else if (*item == '[' || *item == '{') depth++;
        else if (*item == ']' || *item == '}') depth--;
    }
    return NULL;
}

const char *json_at(const char *list, int index) {
    const char *item = json_first(list);
    while (index-- > 0) item = json_next(item);
    return item;
}

const char *json_get(const char *object, const char *key) {
    const char *name = json_first(object);
    while (name && !json_is(name, key)) name = json_next(json_next(name));
    return json_next(name);
}

bool json_is(const char *value, const char *word) {
    size_t length = strlen(word);
    return value && *value == '"' && !strncmp(value + 1, word, length) && value[length + 1] == '"';
}

double json_number(const char *value) {
    return value ? strtod(value, NULL) : 0;
}
