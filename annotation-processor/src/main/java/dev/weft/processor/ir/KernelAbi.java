package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a driver calls a kernel, and how the kernel reports back. Printers declare what this lists, and it is stored with
 * the kernel for back ends to read, so nothing else knows the layout. {@code docs/formats.md} has the stored form.
 *
 * @param hasFlatGroups whether a driver is given each group as one row, since drivers cut other shapes into sub-groups in
 *     different ways
 */
public record KernelAbi(
        List<Memory> localArrays,
        List<FaultSite> faultSites,
        List<PrintSite> printSites,
        boolean hasFlatGroups,
        Passing passing) {
    public static final Memory FAULTS = Memory.of("faults", Memory.Space.GLOBAL, Primitive.LONG, Exprs.ofLong(0));
    public static final Memory PRINTS = Memory.of("prints", Memory.Space.GLOBAL, Primitive.LONG, Exprs.ofLong(0));

    /** The struct that every kernel takes, in order. Each field is one {@code long}, or one for each axis. */
    public static final List<Field> LAUNCH = List.of(
            new Field("size", Builtin.RANGE_SIZE_ON_AXIS),
            new Field("group_size", Builtin.GROUP_SIZE_ON_AXIS),
            new Field("fault_slot", Builtin.FAULT_SLOT),
            new Field("print_capacity", Builtin.PRINT_CAPACITY));

    public record Field(String name, Builtin answers) {}

    /** An argument. Its token is what is stored. */
    public sealed interface Slot {
        String token();
    }

    public record Buffer(String token, Memory memory) implements Slot {}

    /** A local array that is sized at launch. */
    public record Local(String token, Memory memory) implements Slot {}

    public record Word(String token, Variable variable) implements Slot {}

    /** {@link #LAUNCH}, and then 8 bytes for each further member. A buffer among those is its address. */
    public record Struct(List<Slot> members) implements Slot {
        @Override
        public String token() {
            return Stream.concat(
                            LAUNCH.stream().map(Field::name), members.stream().map(Slot::token))
                    .collect(Collectors.joining(" ", "{ ", " }"));
        }
    }

    public static Field fieldFor(Builtin builtin) {
        return LAUNCH.stream()
                .filter(field -> field.answers == builtin)
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(builtin + " should have been derived"));
    }

    /** Numbers the sites that the statements have. */
    public static KernelAbi of(List<Stmt> body, List<Memory> localArrays, boolean hasFlatGroups) {
        return new KernelAbi(
                localArrays,
                Stmts.walk(body, Stmt.Fault.class)
                        .map(Stmt.Fault::site)
                        .distinct()
                        .toList(),
                Stmts.walk(body, Stmt.Print.class)
                        .map(Stmt.Print::site)
                        .distinct()
                        .toList(),
                hasFlatGroups,
                Passing.ALL);
    }

    public KernelAbi with(Passing other) {
        return new KernelAbi(localArrays, faultSites, printSites, hasFlatGroups, other);
    }

    /** A twin is planned and called like its kernel, but checks less. */
    public KernelAbi forTwin(List<Stmt> body) {
        return new KernelAbi(
                localArrays, of(body, localArrays, hasFlatGroups).faultSites, printSites, hasFlatGroups, passing);
    }

    /** Packed, all numbers and the fault buffer travel in the struct: some drivers take time over each argument. */
    public List<Slot> slots(KernelIr kernel, boolean packed) {
        Slot faults = new Buffer("faults", FAULTS);
        List<Slot> slots = new ArrayList<>();
        List<Slot> members = new ArrayList<>(packed ? List.of(faults) : List.of());
        List<Argument.Array> arrays = kernel.arrays();
        int words = 0;
        for (Argument argument : kernel.arguments()) {
            if (argument instanceof Argument.Array array && passing.passes(array)) {
                slots.add(new Buffer("buffer." + arrays.indexOf(array), array.memory()));
            }
            for (Variable word : argument.words()) {
                String token = (word.type().bits() == Long.SIZE ? "long." : "int.") + words++;
                if (passing.passes(argument) && !passing.spilled().contains(word)) {
                    (packed ? members : slots).add(new Word(token, word));
                }
            }
        }
        localArrays.stream()
                .filter(array -> !array.hasFixedLength())
                .forEach(array -> slots.add(new Local("local." + localArrays.indexOf(array), array)));
        slots.add(new Struct(members));
        if (!packed && !faultSites.isEmpty()) {
            slots.add(faults);
        }
        if (!printSites.isEmpty()) {
            slots.add(new Buffer("prints", PRINTS));
        }
        return slots;
    }

    /** The annotation's group shape as a driver is told it, or none. */
    public List<Integer> driverShape(Signature.Options options) {
        List<Integer> shape = options.groupSize();
        return hasFlatGroups && !shape.isEmpty() ? List.of(shape.get(0) * shape.get(1) * shape.get(2), 1, 1) : shape;
    }
}
