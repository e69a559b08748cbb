#include "query/hits.h"

enum { PAGE_MASK = 0xfff, FIXED_BASE = 0x400000, LARGEST_GUESS = 1 << 20 };

typedef struct {
    Hits hits;
    HashIndex index;
    IdVec covered_until; /* per hit: recursion passes one call site many times */
} Gathering;

static Id hit_at(Gathering *gathering, Id location, Id innermost)
{
    Id id = record_intern(&gathering->index, gathering->hits, offsetof(Hit, self),
                          (Hit){.location = location, .innermost = innermost});
    vec_extend(gathering->covered_until, id + 1);
    return id;
}

static void add_frame(Gathering *gathering, const Selection *selection, Id host)
{
    const Profile *profile = selection->profile;
    const Frame *frames = profile->frames.at;
    for (Id frame = host; frame < frames[host].end;) {
        bool within = frame == host || frame_location(profile, frame)->inlined;
        Amount amount =
            within ? selection_self(selection, frame) : selection_total(selection, frame);
        Id id = amount_any(amount) ? hit_at(gathering, frames[host].location,
                                            frames[within ? frame : frames[frame].parent].location)
                                   : NO_ID;
        if (id != NO_ID && within) amount_add(&gathering->hits.at[id].self, amount);
        if (id != NO_ID && !within && frame >= gathering->covered_until.at[id]) {
            amount_add(&gathering->hits.at[id].beneath, amount);
            gathering->covered_until.at[id] = frames[frame].end;
        }
        frame = within ? frame + 1 : frames[frame].end;
    }
}

Hits function_hits(ProfileIndex *index, const Selection *selection, Id function)
{
    Gathering gathering = {0};
    FrameList list = index_frames(index, function);
    for (size_t i = 0; i < list.len; i++)
        if (list.at[i] != ROOT_FRAME && !frame_location(index->profile, list.at[i])->inlined &&
            amount_any(selection_total(selection, list.at[i])))
            add_frame(&gathering, selection, list.at[i]);
    index_free(&gathering.index);
    vec_free(gathering.covered_until);
    return gathering.hits;
}

Id function_host(ProfileIndex *index, const Selection *selection, Id function)
{
    const Profile *profile = index->profile;
    FrameList list = index_frames(index, function);
    uint64_t *weights = mem_zeroed(profile->functions.len, sizeof *weights);
    Id best = function;
    for (size_t i = 0; i < list.len; i++) {
        Id frame = list.at[i];
        while (frame_location(profile, frame)->inlined) frame = profile->frames.at[frame].parent;
        Id host = frame == ROOT_FRAME ? function : frame_location(profile, frame)->function;
        weights[host] += selection_total(selection, list.at[i]).weight;
        if (weights[host] > weights[best]) best = host;
    }
    free(weights);
    return best;
}

uint64_t location_start(const Location *location)
{
    return location->address == UNKNOWN || location->offset > UINT32_MAX
               ? UNKNOWN
               : location->address - location->offset;
}

uint64_t location_offset(const Location *location, bool *guessed)
{
    if (location->offset <= UINT32_MAX || location->offset == UNKNOWN) return location->offset;
    *guessed = true;
    return location->offset + FIXED_BASE < LARGEST_GUESS ? location->offset + FIXED_BASE
                                                         : location->offset & PAGE_MASK;
}

uint64_t location_offset_in(const Location *location, const CodeImage *image)
{
    uint64_t size = image->bytes.len;
    if (location->offset <= UINT32_MAX) return location->offset;
    if (location->address == UNKNOWN) return UNKNOWN;
    if (location->address - image->file_offset <= size)
        return location->address - image->file_offset;
    if (location->address - image->address <= size) return location->address - image->address;
    /* Code is mapped by whole pages, which settles the offset in a function of at most one. */
    return size <= PAGE_MASK ? (location->address - image->address) & PAGE_MASK : UNKNOWN;
}
