/* The program behind the demo: it parses, prices and renders made-up orders. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))

enum { ORDERS = 4000, TEXT = 96 };

typedef struct {
    char text[TEXT];
    uint64_t digest;
    long cents;
} Order;

static Order orders[ORDERS];

KEEP static uint64_t checksum(const char *text, int rounds)
{
    volatile uint64_t seed[32] = {14695981039346656037U};
    uint64_t sum = seed[0];
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < TEXT; i++) sum = (sum ^ (uint8_t)text[i]) * 1099511628211U;
    return sum;
}

KEEP static long discount(long tier)
{
    return tier < 2 ? tier : (discount(tier - 1) + discount(tier - 2)) % 97;
}

KEEP static void parse(Order *order, int number)
{
    snprintf(order->text, TEXT, "order %d: %d items", number, number % 7 + 1);
    order->digest = checksum(order->text, 150);
}

KEEP static void price(Order *order, int number)
{
    long cents = 0;
    for (int item = 0; item <= number % 3; item++) {
        cents += 250 + (long)(order->digest >> item) % 100;
    }
    if (number % 150 == 149) {
        cents += (long)(checksum(order->text, 3000) % 10);
    }
    order->cents = cents - discount(19);
}

KEEP static uint64_t render(const Order *order)
{
    return checksum(order->text, 60) + (uint64_t)order->cents;
}

int main(int count, char **arguments)
{
    uint64_t total = 0;
    long passes = count > 1 ? strtol(arguments[1], NULL, 10) : 1;
    for (int i = 0; i < ORDERS * passes; i++) {
        parse(&orders[i % ORDERS], i);
        price(&orders[i % ORDERS], i);
        total += render(&orders[i % ORDERS]);
    }
    return total == 0;
}
