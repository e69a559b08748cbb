#include "view/arrows.h"

enum { UP = 1, DOWN = 2, TURNS = 4, LONGEST_DRAWN = 120 };

typedef struct {
    uint64_t length;
    Id from, to;
} Jump;

/* Jumps to one target share a lane. */
static bool take_lane(Arrows *arrows, Id *owners, Jump jump, size_t lane)
{
    Id first = MIN(jump.from, jump.to);
    Id last = MAX(jump.from, jump.to);
    for (size_t id = first; id <= last; id++)
        if (owners[id * ARROW_LANES + lane] && owners[id * ARROW_LANES + lane] != jump.to + 1)
            return false;
    for (size_t id = first; id <= last; id++) {
        owners[id * ARROW_LANES + lane] = jump.to + 1;
        arrows[id].lanes[lane] |= (uint8_t)((id > first ? UP : 0) | (id < last ? DOWN : 0) |
                                            (id == first || id == last ? TURNS : 0));
    }
    return true;
}

Arrows *arrows_lay_out(const Annotation *annotation)
{
    size_t count = annotation->instructions.len;
    Arrows *arrows = mem_zeroed(count, sizeof *arrows);
    Id *owners = mem_zeroed(count * ARROW_LANES, sizeof *owners);
    VEC(Jump) jumps = {0};
    for (Id id = 0; id < count; id++) {
        Id to = annotation->instructions.at[id].target;
        if (to != NO_ID)
            vec_push(jumps, (Jump){(uint64_t)(MAX(id, to) - MIN(id, to)) << 32 | id, id, to});
    }
    vec_sort(jumps, compare_leading_u64);
    vec_each (jump, jumps) {
        size_t lane =
            jump->from == jump->to || jump->length >> 32 > LONGEST_DRAWN ? ARROW_LANES : 0;
        while (lane < ARROW_LANES && !take_lane(arrows, owners, *jump, lane)) lane++;
        arrows[jump->from].undrawn = lane == ARROW_LANES;
        arrows[jump->to].is_target = true;
    }
    vec_free(jumps);
    free(owners);
    return arrows;
}

void arrows_draw(const Annotation *annotation, const Arrows *arrows, Id instruction, bool above,
                 bool ascii, Buf *out)
{
    static const char *const glyphs[2][8] = {{" ", " ", " ", "│", "─", "└", "┌", "├"},
                                             {" ", " ", " ", "|", "-", "`", ",", "+"}};
    const Arrows *own = &arrows[instruction];
    bool turned = false;
    for (size_t lane = ARROW_LANES; lane-- > 0;) {
        unsigned bits = !above ? own->lanes[lane] : own->lanes[lane] & UP ? UP | DOWN : 0;
        buf_text(out, glyphs[ascii][!bits && turned ? TURNS : bits]);
        turned |= (bits & TURNS) != 0;
    }
    bool backwards = annotation->instructions.at[instruction].target <= instruction;
    if (above) buf_char(out, ' ');
    else if (own->undrawn) buf_text(out, ascii ? backwards ? "^" : "v" : backwards ? "↑" : "↓");
    else buf_text(out, own->is_target ? ">" : glyphs[ascii][turned ? TURNS : 0]);
}
