/* A program with faults planted in it, for tests to find. The argument picks one. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline, used))

static volatile uint64_t sink;
static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;

static inline __attribute__((always_inline)) uint64_t scramble(uint64_t value)
{
    value ^= value >> 13;
    return value * 0x9e3779b97f4a7c15U;
}

/* The array gives a leaf its own frame, so that frame-pointer stacks show its caller. */
KEEP static void checksum(long rounds)
{
    volatile uint64_t state[32] = {1};
    uint64_t value = state[0];
    for (long i = 0; i < rounds; i++) value = scramble(value + (uint64_t)i);
    sink = value;
}

KEEP static void hot_loop(long rounds)
{
    volatile uint64_t state[32] = {1};
    for (long i = 0; i < rounds; i++) state[0] = state[0] * 3 + sink % (uint64_t)(i + 1);
}

KEEP static long fib(long n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) + (long)(sink & 0); }

KEEP static void parse(int passes)
{
    for (int i = 0; i < passes; i++) checksum(1000000);
    sink++;
}

KEEP static void render(void)
{
    checksum(1000000);
    sink++;
}

KEEP static void serve(int passes)
{
    for (int i = 0; i < 40; i++) {
        parse(passes);
        render();
        hot_loop(1500000);
        sink = (uint64_t)fib(24);
    }
}

KEEP static void *update_ledger(void *unused)
{
    for (int i = 0; i < 30; i++) {
        pthread_mutex_lock(&ledger);
        checksum(2000000);
        pthread_mutex_unlock(&ledger);
        checksum(100000);
    }
    return unused;
}

KEEP static void contend(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, update_ledger, NULL);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}

static long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

KEEP static void flush_journal(void)
{
    usleep(80000);
    sink++;
}

KEEP static void stall(void)
{
    long start = now_ms();
    for (long round = 0; round < 10; round++) {
        while (now_ms() < start + round * 250 + 170) hot_loop(20000);
        flush_journal();
    }
}

/* Nobody reads the socket, and its buffer is as small as can be. */
KEEP static int flood(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int least = 1;
    char packet[512] = {0};
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &least, sizeof least);
    if (bind(fd, (struct sockaddr *)&address, size) ||
        getsockname(fd, (struct sockaddr *)&address, &size))
        return 1;
    for (int i = 0; i < 200; i++)
        sendto(fd, packet, sizeof packet, 0, (struct sockaddr *)&address, size);
    return 0;
}

int main(int count, char **arguments)
{
    const char *fault = count > 1 ? arguments[1] : "";
    if (strcmp(fault, "drops") == 0) return flood();
    if (strcmp(fault, "locks") == 0) contend();
    else if (strcmp(fault, "stall") == 0) stall();
    else serve(strcmp(fault, "regression") == 0 ? 3 : 1);
    return 0;
}
