package shop;

import dev.weft.*;
import shop.maths.Tax;
import shop.post.Postage;

public final class Prices {
    @Kernel
    static void total(WorkItem it, IntArray out) {
        out.set(it.index(), Postage.of(Tax.of(1)));
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            IntArray out = IntArray.allocate(device, 1);
            PricesKernels.total(device, Range.of(1), out);
            System.out.println("total " + out.get(0));
        }
    }
}
