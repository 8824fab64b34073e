/* Adds the heaps, where it should XOR them. */
#include <stdio.h>

int main(void) {
    int t, n;
    scanf("%d", &t);
    for (int game = 0; game < t; game++) {
        unsigned long long total = 0, x;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            scanf("%llu", &x);
            total += x;
        }
        printf("%s\n", total % 2 == 1 ? "first" : "second");
    }
}
