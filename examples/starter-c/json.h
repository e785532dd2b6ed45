/* Just enough JSON to read the game's messages, so that a league needs no library for it.
 * It trusts the text to be valid. A value is a pointer to its first character, or NULL if it is
 * missing, and every function takes NULL. */

#ifndef JSON_H
#define JSON_H

#include <stdbool.h>

/* A list's first item, and the item after `item`. An object gives its keys and values in turn. */
const char *json_first(const char *list);
const char *json_next(const char *item);

/* Item number `index` of a list, and the value of an object's `key`. */
const char *json_at(const char *list, int index);
const char *json_get(const char *object, const char *key);

/* Whether `value` is the string `word`. */
bool json_is(const char *value, const char *word);

/* The number, or 0 if `value` is missing or anything else. */
double json_number(const char *value);

#endif
