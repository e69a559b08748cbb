/* A fast hash for in-memory tables. Its values are never stored or shown. */
#ifndef TPROF_BASE_HASH_H
#define TPROF_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
    a ^= 0x9e3779b97f4a7c15U;
    b ^= 0xd1b54a32d192ed03U;
#ifdef __SIZEOF_INT128__
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t mixed = (a ^ a >> 31) * 0xbf58476d1ce4e5b9U + (b ^ b >> 29) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 32;
#endif
}

static inline uint64_t load_u64(const void *bytes)
{
    uint64_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint32_t load_u32(const void *bytes)
{
    uint32_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* Takes 16 bytes a step; the last step overlaps the one before it, so no byte loop is needed. */
static inline uint64_t hash_bytes(const void *data, size_t len)
{
    const char *bytes = data;
    uint64_t hash = len;
    if (len < 4) {
        for (size_t at = 0; at < len; at++) hash = hash << 8 | (uint8_t)bytes[at];
        return hash_pair(hash_pair(hash, 0), len);
    }
    if (len < 8) return hash_pair(hash_pair(load_u32(bytes), load_u32(bytes + len - 4)), len);
    if (len < 16) return hash_pair(hash_pair(load_u64(bytes), load_u64(bytes + len - 8)), len);
    for (size_t at = 0; at + 16 < len; at += 16)
        hash = hash_pair(load_u64(bytes + at), load_u64(bytes + at + 8) ^ hash);
    return hash_pair(hash_pair(load_u64(bytes + len - 16), load_u64(bytes + len - 8) ^ hash), len);
}

#endif
