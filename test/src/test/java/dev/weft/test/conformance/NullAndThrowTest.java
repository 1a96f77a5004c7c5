package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;

/** A null is a value like any other until it is used, and that, like a {@code throw}, is a fault on Java's line. */
@SuppressWarnings({"BadInstanceof", "DereferenceWithNullBranch", "DoNotCallSuggester", "NullTernary"})
class NullAndThrowTest {
    record Hit(int place, int distance) {}

    record Link(Hit hit, Hit previous) {}

    record Cell(int index) {
        Cell {
            if (index < 0) {
                throw new IllegalArgumentException("an index cannot be " + index + " in a " + KIND);
            }
        }
    }

    enum Side {
        LEFT,
        RIGHT
    }

    private static final String KIND = "cell";

    static Hit find(int limit, int wanted) {
        for (int i = 0; i < limit; i++) {
            if (i * i >= wanted) {
                return new Hit(i, i * i - wanted);
            }
        }
        return null;
    }

    private static void nulls(int a, int b, LongConsumer out) {
        Hit found = find(a, b);
        out.accept(found == null ? -1 : found.distance());
        out.accept(bits(Objects.nonNull(found) && found.place() > 1));
        out.accept(Objects.requireNonNullElse(found, new Hit(7, 8)).place());
        out.accept(Objects.requireNonNullElseGet(found, () -> new Hit(b, 8)).place());

        Link link = new Link(new Hit(0, 0), null);
        Hit last = null;
        for (int i = 0; i < a; i++) {
            if (last != null) {
                link = new Link(last, i == b ? null : link.hit());
            }
            last = i % 3 == 2 ? null : new Hit(i, b);
        }
        out.accept(link.hashCode());
        out.accept(bits(link.equals(new Link(last, null))));

        Integer boxed = a > b ? null : a;
        Object object = boxed;
        out.accept(bits((Integer) object == null));
        out.accept(
                switch (boxed) {
                    case null -> -5;
                    case 1 -> 10;
                    default -> boxed;
                });
        Side side = a == 0 ? null : a > 2 ? Side.LEFT : Side.RIGHT;
        out.accept(bits(side == Side.LEFT));
        out.accept(
                switch (side) {
                    case LEFT -> 1;
                    case null, default -> 2;
                });

        Hit[] slots = new Hit[3];
        slots[a & 1] = found;
        slots[2] = slots[b & 1];
        slots[0] = b > 2 ? null : slots[0];
        for (Hit slot : slots) {
            out.accept(slot instanceof Hit hit ? hit.place() : -3);
        }
        int[] lazy = null;
        if (a > 1) {
            lazy = new int[] {a, b};
        }
        out.accept(lazy == null ? 0 : lazy[1]);
    }

    @Kernel
    static void probe(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, NullAndThrowTest::nulls);
    }

    @Kernel(checked = false)
    static void unchecked(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, NullAndThrowTest::nulls);
        if (it.size() == 1) {
            throw new UnsupportedOperationException();
        }
    }

    @DeviceTest
    void nullsAreValues(Device device) {
        Jvm.agreesOnInts(device, NullAndThrowTestKernels::probe, NullAndThrowTest::nulls, Edges.smallInts());
    }

    @DeviceTest
    void anUncheckedKernelHasThemTooAndStillThrows(Device device) {
        Jvm.agreesOnInts(device, NullAndThrowTestKernels::unchecked, NullAndThrowTest::nulls, Edges.smallInts());
        NullAndThrowTestKernels.unchecked(
                device, Range.of(1), LongArray.allocate(device, 2), LongArray.allocate(device, 99));
        assertTrue(Faults.next(device, "throw").getMessage().endsWith(": UnsupportedOperationException"));
    }

    static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalStateException(message);
        }
    }

    static int never(int value) {
        throw new AssertionError("unreachable with %d".formatted(value));
    }

    /** What each form's fault says. It has none if {@code bad} is 0. */
    private static final List<String> PROBLEMS = List.of(
            "IllegalArgumentException: an index cannot be ... in a cell",
            "IllegalStateException: it must be good",
            "AssertionError: unreachable with %d",
            "ArithmeticException",
            "MatchException",
            "null is used",
            "null is used",
            "null is used",
            "null is used",
            "null is used",
            "null is used",
            "cannot be cast to",
            "System.arraycopy",
            "Arrays.fill",
            "checkFromToIndex");

    sealed interface Either {}

    record Left(int value) implements Either {}

    record Right(IntSupplier value) implements Either {}

    record Holder(Either either) {}

    static int failing(int form, int bad) {
        Hit hit = bad == 0 ? new Hit(4, 5) : null;
        Hit none = null;
        int[] numbers = {1, 2, 3};
        return switch (form) {
            case 0 -> new Cell(-bad).index();
            case 1 -> {
                require(bad == 0, "it must be good");
                yield 1;
            }
            case 2 -> 1 + (bad == 0 ? 2 : never(bad));
            case 3 -> {
                if (bad == 0) {
                    yield 3;
                }
                String text = "bad is " + bad;
                Objects.requireNonNull(text.trim());
                throw new ArithmeticException();
            }
            case 4 -> matched(new Holder(bad == 0 ? new Left(4) : null));
            case 5 -> hit.place();
            case 6 -> bad == 0 ? 6 : none.distance + 1;
            case 7 -> (bad == 0 ? numbers : null)[1];
            case 8 -> (bad == 0 ? (Integer) 8 : null) + 1;
            case 9 -> (bad == 0 ? (IntSupplier) () -> 9 : null).getAsInt();
            case 10 -> Objects.requireNonNull(hit, "hit").distance();
            case 11 ->
                ((Right) (bad == 0 ? new Right(() -> 11) : (Either) new Left(0)))
                        .value()
                        .getAsInt();
            case 12 -> {
                System.arraycopy(numbers, 1 + bad, numbers, 0, 2);
                yield numbers[1];
            }
            case 13 -> {
                Arrays.fill(numbers, 2, 3 - 2 * bad, 13);
                yield numbers[2];
            }
            default -> Objects.checkFromToIndex(1, 2 + bad, 2);
        };
    }

    static int matched(Holder holder) {
        return switch (holder) {
            case Holder(Left left) -> left.value();
            case Holder(Right right) -> right.value().getAsInt();
        };
    }

    @Kernel
    static void fail(WorkItem it, int form, int bad, IntArray out) {
        out.set(0, failing(form, bad));
    }

    @DeviceTest
    void eachFaultsWhereJavaThrows(Device device) {
        for (int i = 0; i < PROBLEMS.size(); i++) {
            int form = i;
            IntArray out = IntArray.allocate(device, 1);
            NullAndThrowTestKernels.fail(device, Range.of(1), form, 0, out);
            assertEquals(failing(form, 0), out.get(0), "form " + form);

            NullAndThrowTestKernels.fail(device, Range.of(1), form, 1, out);
            KernelException fault = Faults.next(device, "form " + form);
            assertEquals(Faults.lineOnHost(() -> failing(form, 1)), fault.line(), fault::getMessage);
            assertTrue(fault.getMessage().contains(PROBLEMS.get(form)), fault::getMessage);
        }
    }

    /** Only a {@code throw} ends the first loop, and in the second one item throws while the others go on to barriers. */
    @Kernel(groupSize = 8)
    static void amongBarriers(GroupItem it, int rounds, int thrower, IntArray out) {
        if (rounds < 0) {
            for (int i = 0; ; i++) {
                it.barrier();
                if (i == 2) {
                    throw new IllegalStateException("all");
                }
            }
        }
        for (int i = 0; i < rounds; i++) {
            if (it.localIndex() == thrower) {
                throw new IllegalStateException("one");
            }
            out.set(it.index(), it.reduceInt(i, Integer::sum));
        }
    }

    @DeviceTest
    void aThrowLeavesNoItemWaiting(Device device) {
        IntArray out = IntArray.allocate(device, 16);
        NullAndThrowTestKernels.amongBarriers(device, Range.of(16), 3, -1, out);
        assertEquals(16, out.get(15));
        NullAndThrowTestKernels.amongBarriers(device, Range.of(16), 3, 5, out);
        assertTrue(Faults.next(device, "one item").getMessage().endsWith("IllegalStateException: one"));
        NullAndThrowTestKernels.amongBarriers(device, Range.of(16), -1, -1, IntArray.allocate(device, 16));
        assertTrue(Faults.next(device, "every item").getMessage().endsWith("IllegalStateException: all"));
    }

    record Extras(IntView2 scales, IntArray counts) {}

    static int orZero(IntArray values, long index) {
        return values == null ? 0 : values.get(index);
    }

    @Kernel
    static void biased(WorkItem it, IntArray x, IntArray bias, Extras extras, boolean insists) {
        int value = x.get(it.index()) + orZero(bias, it.index());
        if (extras.scales() != null || insists) {
            value *= extras.scales().get(it.index(), 0);
        }
        if (extras.counts() instanceof IntArray counts) {
            counts.atomicAdd(0, 1);
        }
        x.set(it.index(), value);
    }

    @DeviceTest
    void anArrayThatTheKernelTestsMayBeNull(Device device) {
        IntArray x = IntArray.of(device, new int[] {1, 2});
        IntArray tens = IntArray.of(device, new int[] {10, 20});
        IntArray counts = IntArray.allocate(device, 1);
        Extras none = new Extras(null, null);
        try (LaunchGraph first = LaunchGraph.record(
                device, queue -> NullAndThrowTestKernels.biased(queue, Range.of(2), x, tens, none, false))) {
            device.defaultQueue().replay(first);
        }
        assertArrayEquals(new int[] {11, 22}, x.toArray());
        NullAndThrowTestKernels.biased(device, Range.of(2), x, null, new Extras(tens.view(2, 1), counts), false);
        assertArrayEquals(new int[] {110, 440}, x.toArray());
        assertEquals(2, counts.get(0));

        NullPointerException untested = assertThrows(
                NullPointerException.class,
                () -> NullAndThrowTestKernels.biased(device, Range.of(2), null, tens, none, false));
        assertTrue(untested.getMessage().endsWith("the argument x is null."), untested::getMessage);
        NullAndThrowTestKernels.biased(device, Range.of(2), x, null, none, true);
        assertTrue(Faults.next(device, "a null view").getMessage().contains("null is used"));
        NullAndThrowTestKernels.biased(device, Range.of(1), tens, tens.slice(0, 0), none, false);
        Faults.assertIndex(Faults.next(device, "an empty array is not null"), 0, 0);
    }
}
