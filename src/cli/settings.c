#include "cli/settings.h"

#include "base/files.h"

#include <errno.h>

enum { LARGEST_FILE = 1 << 20 };

static bool read_line(Options *options, Explorer *explorer, Arena *arena, Span line, Error *error)
{
    Span verb = span_word(&line);
    Span subject = span_word(&line);
    line = span_trim(line);
    if (!verb.len || span_first(verb) == '#') return true;
    if (span_is(verb, "bind")) return keymap_bind(&explorer->keymap, subject, line, error);
    if (span_is(verb, "colour") || span_is(verb, "color"))
        return theme_choose(&explorer->theme, subject, line, error);
    span_eat(&subject, "--");
    if (span_is(verb, "set"))
        return options_set(options, subject, line.len ? arena_copy(arena, line) : NULL, error);
    return fail(error, STATUS_USAGE, "a line starts with set, bind or colour, not '%.*s'",
                SPAN_ARG(verb));
}

bool settings_read(Options *options, Explorer *explorer, Arena *arena, Error *error)
{
    Span base = span_of(getenv("XDG_CONFIG_HOME"));
    const char *path =
        base.len ? arena_printf(arena, "%s/tprof/config", base.at)
                 : arena_printf(arena, "%s/.config/tprof/config", span_of(getenv("HOME")).at);
    Buf content = {0};
    bool valid = read_regular(path, LARGEST_FILE, &content) || errno == ENOENT ||
                 errno == ENOTDIR || errno == EACCES ||
                 fail(error, STATUS_USAGE, "%s: not a file of settings", path);
    Span rest = buf_span(&content);
    span_eat(&rest, "\xef\xbb\xbf");
    for (size_t number = 1; valid && rest.len; number++) {
        Span line = span_field(&rest, "\n");
        Error cause;
        span_chop(&line, "\r");
        valid = read_line(options, explorer, arena, line, &cause) ||
                fail(error, STATUS_USAGE, "%s:%zu: %s", path, number, cause.message);
    }
    buf_free(&content);
    return valid;
}
