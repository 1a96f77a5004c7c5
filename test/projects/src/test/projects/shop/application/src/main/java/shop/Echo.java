package shop;

import java.util.List;

public final class Echo {
    public static void main(String[] args) {
        System.out.println("echo " + List.of(args) + " " + System.getProperty("shop.name"));
    }
}
