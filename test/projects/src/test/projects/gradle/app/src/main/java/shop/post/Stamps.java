package shop.post;

/** The kernel reaches this only through a helper, and could not name it. */
@dev.weft.DeviceCode
final class Stamps {
    static int of(int price) {
        return price + 100;
    }
}
