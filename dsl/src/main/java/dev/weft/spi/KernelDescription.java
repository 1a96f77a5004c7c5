package dev.weft.spi;

import dev.weft.TileRoute;

/** Receives the facts of a kernel. Parameters, local arrays, faults and prints are numbered from 0 in call order. */
public interface KernelDescription {
    /** The kernel's name for messages, such as {@code Blas.saxpy}, and where it is declared. */
    void declaredAs(String name, String file, int line);

    /** Code for a target, such as {@code "opencl-c"}: a resource found through the {@link KernelCode}'s class. */
    void code(String target, String resource, String entryPoint);

    /** The kernel was not compiled to Java, so {@code cpu} cannot run it. */
    void lacksJava();

    /** A group shape fixed by the annotation, with 1 for the axes that it left out. */
    void groupSize(int x, int y, int z);

    /**
     * How many threads along x suit the accesses of a {@code WorkItem} kernel, in a range of two or three axes. A twin that
     * does not say takes its kernel's.
     */
    default void groupWidth(int threads) {}

    /** Why the fault sites with these numbers, from 0, are still checked. It is only shown to the user. */
    default void checksStay(String reason, int... sites) {}

    /** The optimisations that changed the code for a target. They are only shown to the user. */
    default void optimised(String target, String... passes) {}

    /** The annotation's {@code subGroupSize}, if it is not the default. */
    void subGroupSize(int size);

    /** The kernel neither asks for a size of sub-group nor reads it, but this line is right only within these sizes. */
    default void assumesSubGroupSize(int least, int most, String file, int line) {}

    /** Something that the kernel uses, and the first line that does. */
    void uses(Feature feature, String file, int line);

    /** A scalar of 4 or 8 bytes. Records are flattened, so the name may be a path such as {@code body.mass}. */
    void scalar(String name, int bytes);

    /** An array ({@code rank} 0) or a view ({@code rank} 1 to 4). */
    void array(String name, int rank, Use... uses);

    /**
     * An array or view that a launch may lack. The kernel is then given an empty one.
     *
     * @param number its place among the arrays and views
     * @param carrier the primitive that its elements are stored as
     * @param isNullable whether the launcher may pass null. The kernel's next parameter after the launcher's is then 1
     *     if it did not
     */
    void optionalArray(int number, Class<?> carrier, boolean isNullable);

    /**
     * A constant that the run time reads from the JVM, for the kernel's next parameters after the launcher's: a scalar, or a
     * table as an array, and then its extents if it has rows.
     *
     * @param path as for {@link #dependsOnTable}
     * @param isWatched whether Java code could change it once its class is initialised
     */
    void hostValue(String binaryClassName, String path, boolean isWatched);

    /**
     * The launch's numbers, counted from 0, for which a driver has no room. The run time passes them in the kernel's last
     * parameter, an array of {@code long}s.
     */
    void spills(int... words);

    /** For a template, the {@code @Specialize} method whose build compiled it. */
    void specializedFor(String method);

    /** A local array. Its length is {@link KernelCode#localLength}; it is an argument only if {@code sizedAtLaunch}. */
    void localArray(String name, int elementBytes, boolean sizedAtLaunch, String file, int line);

    /**
     * How a driver calls the kernel's code, in the words of {@code docs/formats.md}. Format 1 does not say.
     *
     * @param packedArguments what its OpenCL C takes when it is built with {@code WEFT_PACKED_ARGUMENTS}
     */
    void abi(String arguments, String packedArguments, Trait... traits);

    /** This is a tile kernel's code for one route. */
    void tileRoute(TileRoute route);

    /** A tile kernel has no code for a route, for a reason that completes "the kernel ...". */
    void lacksTileRoute(TileRoute route, String reason);

    /**
     * A matrix that the PTX copies tiles of through a tensor map, as {@code docs/formats.md} says. Each of its extents and
     * strides is the number of one of the launch's words, or else the complement of a constant.
     *
     * @param array its place among the arrays and views
     * @param offset the word that holds the array's offset
     * @param axes for the rows and then the columns: the extent, the stride, the tile's side, and the elements in a row of
     *     the box if that axis is the dense one, or 0 if it may not be
     */
    void tensorMap(int array, int offset, int elementBytes, int... axes);

    /** A check that can fail. {@code subject} names the array, or holds the message; it may be empty. */
    void fault(Fault kind, String subject, String file, int line);

    /** A {@code printf}. {@code types} has a descriptor letter for each argument, from {@code ZBSCIJFD}. */
    void print(String format, String types);

    /**
     * A class whose code was compiled into the kernel.
     *
     * @param storedAs {@code META-INF/weft/} and the name of its top-level class, which shading leaves as it is
     * @param members methods' keys, static fields' names, {@code class} for the fields of a record or an enum, {@code
     *     extends} for
     *     what a class inherits, and
     *     {@code *} for all the code of the top-level class
     */
    void compiledFrom(String binaryClassName, String storedAs, String... members);

    /** A member of a {@code @DeviceCode} class that was compiled into the kernel, and its fingerprint at the time. */
    void dependsOn(String binaryClassName, String member, String fingerprint);

    /** An enum from another source file whose ordinals were compiled into the kernel. */
    void dependsOnEnum(String binaryClassName, String... constants);

    /** A sealed interface, and the records and enums below it in the order of their tags. */
    void dependsOnSealed(String binaryClassName, String... cases);

    /**
     * A record that is no device code.
     *
     * @param components their names, with commas between
     * @param types their erased types, likewise
     * @param implicit the keys of the members that do only what javac would have written
     */
    void dependsOnRecord(String binaryClassName, String components, String types, String... implicit);

    /** A constant that was inlined from another class, with its type, as in {@code int 4}. */
    void dependsOnConstant(String binaryClassName, String name, String value);

    /** A method, by its key, or a field, that the class was found to inherit. */
    void dependsOnInherited(String binaryClassName, String member, String fromBinaryClassName);

    /**
     * A value that was compiled into the kernel, and that Java code could change.
     *
     * @param path a static field of the class, then the fields that lead to the value, with dots between. A last step
     *     of {@code *} is any array that a lambda captured, and may be stated once for each that it might have
     * @param isApproximate whether it was computed with functions that the JVM may round differently
     * @param numbers raw bits and ordinals in decimal, with spaces between. An array is its length and then its
     *     elements, and a record its components
     */
    void dependsOnTable(String binaryClassName, String path, boolean isApproximate, String... numbers);

    /** What a kernel may use. */
    enum Feature {
        /** The first parameter is a {@code GroupItem}. */
        GROUPS,
        /** Barriers, or group or sub-group operations. */
        COOPERATION,
        /** Sub-groups, directly or through a group operation. */
        SUB_GROUPS,
        /** Arithmetic or arguments of type {@code double}. */
        FP64,
        /** Atomics on 64-bit elements. */
        INT64_ATOMICS,
        /** {@code x()}, {@code sizeX()} or {@code groupX()}, which cannot describe a range wider than an int. */
        INT_X,
        /** The annotation's {@code fastMath}. */
        FAST_MATH,
        /** Local arrays, if there are any, start as zeros. The kernel's code sees to that. */
        ZEROED_LOCAL_ARRAYS,
        /** A group reduction or scan of floating point, whose result depends on the shape of the group. */
        FLOATING_GROUP_OPERATIONS
    }

    /** What a back end must know of a kernel's code. All but the first are of its OpenCL C. */
    enum Trait {
        /** A driver is given each group as one row. */
        FLAT_GROUPS,
        /** It heeds {@code WEFT_FAULT_ECHO}. */
        ECHOES_FAULTS,
        /** It has a fence that must reach past its group. */
        FENCES,
        /** It heeds {@code WEFT_QUICK_ARITHMETIC}. */
        QUICK_ARITHMETIC
    }

    /** What a kernel may do with an array. */
    enum Use {
        READ,
        WRITE,
        /** Its contents decide which barriers are met, so it may not overlap an array that is written. */
        STEERS
    }

    /** Why a check fails. Each is reported with a value and a limit, which are 0 where not mentioned. */
    enum Fault {
        /** The value is an index; the limit is the length, or the extent of the axis. */
        INDEX,
        /** The value is the index of a 16-byte access; the limit is the length. */
        MISALIGNED,
        DIVISION_BY_ZERO,
        ASSERTION,
        /** What Java reports with another exception: a bad slice, or an overflow in {@code Math.addExact}. */
        ARGUMENT,
        /** The value is an index into a view; the limit packs the axis and the extents, as {@code docs/formats.md} says. */
        VIEW_INDEX,
        /** The value is an index into a view that has an origin; the limit packs the axis, its origin and its extent. */
        OFFSET_INDEX
    }
}
