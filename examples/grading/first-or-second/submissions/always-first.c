#include <stdio.h>

int main(void) {
    int games = 0;
    scanf("%d", &games);
    while (games--) puts("first");
}
