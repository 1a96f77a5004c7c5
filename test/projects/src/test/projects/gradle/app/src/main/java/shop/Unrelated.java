package shop;

final class Unrelated {
    int number() {
        return 1;
    }
}
