package dev.weft.processor.ir;

/** The stated limits of a kernel. Within them, javac and the drivers cope with the generated code. */
public final class Limits {
    /** Statements and expressions inside each other, counted through the helpers that are called. */
    public static final int NESTING = 200;

    public static final String TOO_DEEP = "a kernel may nest " + NESTING + " statements and expressions deep, counting"
            + " through its helpers and records; use variables, a switch or a loop to flatten it";

    /** Statements and expressions, with every helper counted at each call, and an unrolled loop at each iteration. */
    public static final int SIZE = 50_000;

    public static final String TOO_LARGE =
            "a kernel may have " + SIZE + " statements and expressions, counting each helper at"
                    + " every call; turn repeated calls into a loop, or split the kernel";

    /** What each unrolled copy of a group's barrier counts. PoCL takes a minute over 250 of them, and far longer over more. */
    public static final int SIZE_OF_A_BARRIER = 200;

    /** Of the scalars, arrays and views that a kernel declares, used or not. */
    public static final int ARGUMENTS = 1024;

    /** The longest Java array among the arguments, unless {@code @Length} says how long it is. */
    public static final int ARRAYS_IN_AN_ARRAY = 16;

    /** Of those that a driver is given. OpenCL promises 1,024, and Weft's own take the rest. */
    public static final int ARGUMENT_BYTES = 896;

    public static final int PRIVATE_BYTES = 16 * 1024;

    public static final String TOO_MUCH_PRIVATE = "an item may have " + PRIVATE_BYTES + " bytes of private arrays,"
            + " counting a helper's at every call; use a slice of an array parameter for more";

    /** In one table; records count by their bytes. */
    public static final int TABLE_ELEMENTS = 4096;

    /** Of all tables. With private arrays that become tables, it makes the 64 KiB that every device has. */
    public static final int TABLE_BYTES = 47 * 1024;

    /** The sides of a tile are 1, or multiples of this. */
    public static final int TILE_STEP = 16;

    /** The longest that a tensor core, and the copy engine, take. */
    public static final int TILE_SIDE = 256;

    /** Half of the registers of a multiprocessor. */
    public static final int TILE_ELEMENTS = 32 * 1024;

    private Limits() {}
}
