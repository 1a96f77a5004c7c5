package library;

import dev.weft.DeviceCode;
import generator.Constant;

@DeviceCode
@Constant(name = "Rate", value = 20)
public final class Tax {
    private static final Band[] BANDS = {new Band(Rate.VALUE), new Band(0)};
    static final int[] FREE_BELOW = {10};

    interface Charge {
        int on(int price);

        default int addTo(int price) {
            return price + on(price);
        }
    }

    record Band(int percent) {}

    public static int addTo(int price) {
        Charge tax = net -> net * BANDS[net < FREE_BELOW[0] ? 1 : 0].percent() / 100;
        return tax.addTo(price);
    }

    /** Shading rewrites this string. */
    public static String name() {
        return "library.Tax";
    }
}
