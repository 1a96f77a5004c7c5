package shop.post;

@dev.weft.DeviceCode
public final class Postage {
    public static int of(int price) {
        return Stamps.of(price) + Fees.HANDLING;
    }
}
