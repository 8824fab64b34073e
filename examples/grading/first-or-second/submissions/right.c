#include <stdio.h>

int main(void) {
    int games, heaps;
    if (scanf("%d", &games) != 1) return 1;
    while (games-- > 0 && scanf("%d", &heaps) == 1) {
        unsigned long long size, nim_sum = 0;
        while (heaps-- > 0 && scanf("%llu", &size) == 1) nim_sum ^= size;
        puts(nim_sum ? "first" : "second");
    }
    return 0;
}
