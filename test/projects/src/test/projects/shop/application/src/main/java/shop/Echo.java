package shop;

import java.util.List;

public final class Echo {
    public static void main(String[] args) {
        System.out.println("echo " + List.of(args) + " " + System.getProperty("shop.name"));
        System.out.println("vectors in the program: " + ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent());
    }
}
