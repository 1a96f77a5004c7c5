package shop.maths;

@dev.weft.DeviceCode
public final class Tax {
    public static int of(int price) {
        return price + 1000;
    }
}
