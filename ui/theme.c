#include "ui/theme.h"

#include <curses.h>
#include <stdlib.h>

enum { DEFAULT = -1 };

/* The 256-colour shades are of middle brightness, so they read on light and dark alike. For the
 * flame graph's boxes, the colour is the background. */
static const struct {
    const char *name;
    int16_t rich, basic;
    attr_t always, without_colour;
} roles[ROLE_COUNT] = {
    [ROLE_PLAIN] = {"plain", DEFAULT, DEFAULT, 0, 0},
    [ROLE_TITLE] = {"title", DEFAULT, DEFAULT, A_BOLD, 0},
    [ROLE_DIM] = {"dim", 244, DEFAULT, 0, A_DIM},
    [ROLE_CURSOR] = {"cursor", DEFAULT, DEFAULT, A_REVERSE, 0},
    [ROLE_MATCH] = {"match", 163, COLOR_MAGENTA, A_BOLD | A_UNDERLINE, 0},
    [ROLE_WARNING] = {"warning", 166, COLOR_RED, A_BOLD, 0},
    [ROLE_HOT] = {"hot", 160, COLOR_RED, A_BOLD, 0},
    [ROLE_WARM] = {"warm", 166, COLOR_RED, 0, 0},
    [ROLE_BAR] = {"bar", 67, COLOR_BLUE, 0, 0},
    [ROLE_BETTER] = {"better", 28, COLOR_GREEN, 0, 0},
    [ROLE_KERNEL] = {"kernel", 31, COLOR_CYAN, 0, 0},
    [ROLE_JIT] = {"jit", 64, COLOR_GREEN, 0, 0},
    [ROLE_INLINED] = {"inlined", 98, COLOR_MAGENTA, 0, 0},
    [ROLE_BOX_USER] = {"box-user", 216, COLOR_YELLOW, 0, 0},
    [ROLE_BOX_KERNEL] = {"box-kernel", 116, COLOR_CYAN, 0, 0},
    [ROLE_BOX_JIT] = {"box-jit", 150, COLOR_GREEN, 0, 0},
    [ROLE_BOX_INLINED] = {"box-inlined", 223, COLOR_WHITE, 0, 0},
    [ROLE_BOX_MATCH] = {"box-match", 213, COLOR_MAGENTA, 0, A_BOLD | A_UNDERLINE},
    [ROLE_BOX_WORSE] = {"box-worse", 210, COLOR_RED, 0, A_BOLD},
    [ROLE_BOX_BETTER] = {"box-better", 111, COLOR_CYAN, 0, 0},
    [ROLE_BOX_SAME] = {"box-same", 252, COLOR_WHITE, 0, 0},
};

bool theme_choose(Theme *theme, Span role, Span colour, Error *error)
{
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white"};
    Role found = 0;
    while (found < ROLE_COUNT && !span_is(role, roles[found].name)) found++;
    if (found == ROLE_COUNT)
        return fail(error, STATUS_USAGE,
                    "nothing is called '%.*s'; the manual lists what has a colour", SPAN_ARG(role));
    int32_t number = INT32_MAX;
    for (int32_t i = 0; i < (int32_t)COUNT_OF(names); i++)
        if (span_is(colour, names[i])) number = i - 1;
    span_to_i32(colour, &number);
    if (number < DEFAULT || number > UINT8_MAX)
        return fail(error, STATUS_USAGE,
                    "'%.*s' is no colour: use a name such as red, or a number up to 255",
                    SPAN_ARG(colour));
    theme->chosen[found] = true;
    theme->colours[found] = (int16_t)number;
    return true;
}

void theme_start(Theme *theme)
{
    bool coloured = !span_of(getenv("NO_COLOR")).len && has_colors() && start_color() == OK &&
                    use_default_colors() == OK;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        int16_t colour =
            (int16_t)(theme->chosen[role] && theme->colours[role] < COLORS ? theme->colours[role]
                      : COLORS >= 256                                      ? roles[role].rich
                                                                           : roles[role].basic);
        bool box = role >= ROLE_BOX_USER;
        bool painted =
            coloured && colour != DEFAULT &&
            init_pair((short)(role + 1), (short)(box ? COLORS >= 256 ? 16 : COLOR_BLACK : colour),
                      (short)(box ? colour : DEFAULT)) == OK;
        theme->attributes[role] =
            (uint32_t)(roles[role].always |
                       (painted ? (attr_t)COLOR_PAIR(role + 1) : roles[role].without_colour));
    }
}
