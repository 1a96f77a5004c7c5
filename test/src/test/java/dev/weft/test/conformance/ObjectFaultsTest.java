package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;

/** Where Java throws for an unset element or a bad cast, a kernel faults on the same line, and nowhere else. */
@SuppressWarnings("EnumOrdinal")
class ObjectFaultsTest {
    private static final int UNSET_FORMS = 17;
    private static final int CAST_FORMS = 20;

    interface Measured {
        int size();
    }

    record Square(int size) implements Measured {}

    record Circle(int size) implements Measured {}

    record Wrapped<T>(T value) {}

    enum Mode {
        SLOW,
        FAST
    }

    private static final Square[] TABLE = {new Square(5), new Square(6)};

    static <T> void swap(T[] values) {
        T first = values[0];
        values[0] = values[1];
        values[1] = first;
    }

    static int sizeOf(Square square) {
        return square.size;
    }

    static int ignoring(int value) {
        return 3;
    }

    /** Each form works if {@code at} is 0, and uses an unset element if it is 1. */
    static int unset(int form, int at) {
        Square[] squares = new Square[2];
        squares[0] = new Square(7);
        Mode[] modes = new Mode[2];
        modes[0] = Mode.FAST;
        Integer[] boxes = new Integer[2];
        boxes[0] = 9;
        return switch (form) {
            case 0 -> squares[at].size();
            case 1 -> {
                Square read = squares[at];
                yield read.size();
            }
            case 2 -> sizeOf(squares[at]);
            case 3 -> modes[at].ordinal();
            case 4 ->
                switch (modes[at]) {
                    case SLOW -> 1;
                    case FAST -> 2;
                };
            case 5 -> boxes[at];
            case 6 -> ignoring(boxes[at]);
            case 7 -> ++boxes[at];
            case 8 -> {
                Square[][] grid = new Square[2][2];
                grid[0][1] = squares[0];
                yield grid[at][1].size();
            }
            case 9 -> {
                int sum = 0;
                for (Square square : squares) {
                    sum += square.size();
                    if (at == 0) {
                        break;
                    }
                }
                yield sum;
            }
            case 10 -> {
                swap(squares);
                yield squares[1 - at].size();
            }
            case 11 -> {
                Square[] listed = {squares[0], squares[1]};
                yield listed[at].size();
            }
            case 12 -> {
                Square[] either = at == 0 ? TABLE : squares;
                yield either[1].size();
            }
            case 13 -> {
                Wrapped<Square> wrapped = new Wrapped<>(squares[at]);
                yield wrapped.value().size();
            }
            case 14 -> {
                squares[0] = squares[at];
                yield squares[0].size();
            }
            case 15 -> {
                for (int i = 0; i < 2 - at; i++) {
                    squares[i] = new Square(i);
                }
                yield squares[1].size();
            }
            default -> {
                int total = 0;
                for (int round = 0; round < 2; round++) {
                    Long[] fresh = new Long[1];
                    if (round == 0 || at == 0) {
                        fresh[0] = 4L;
                    }
                    total += fresh[0].intValue();
                }
                yield total + (modes[1] == Mode.SLOW ? 100 : 0);
            }
        };
    }

    @Kernel
    static void unsetKernel(WorkItem it, int form, int at, IntArray out) {
        out.set(0, unset(form, at));
    }

    @DeviceTest
    void usingAnUnsetElementFaults(Device device) {
        agrees(device, ObjectFaultsTestKernels::unsetKernel, ObjectFaultsTest::unset, UNSET_FORMS, "was never set");
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T unchecked(Object value) {
        return (T) value;
    }

    static <T> int asShort(T value) {
        return (Short) value;
    }

    static <T extends Number> long asLong(T value) {
        return (Long) value;
    }

    /** Each form works if {@code bad} is 0, and casts wrongly if it is 1. */
    static int cast(int form, int bad) {
        Object anInt = 70_000 + bad;
        Object aShort = (short) (bad - 5);
        Number aFloat = bad + 0.5f;
        Comparable<?> aChar = (char) (bad + 'a');
        Measured square = new Square(bad + 2);
        Object mode = Mode.FAST;
        Object[] bytes = new Byte[] {1, 2};
        Supplier<Object> flag = () -> bad == 0;
        boolean ok = bad == 0;
        return switch (form) {
            case 0 -> ok ? (Integer) anInt : (Short) anInt;
            case 1 -> ok ? (short) aShort : (int) aShort;
            case 2 -> ok ? (int) anInt : (int) (long) anInt;
            case 3 -> (int) (ok ? (Float) aFloat : (Integer) aFloat);
            case 4 -> ok ? (Character) aChar : (Integer) aChar;
            case 5 -> ok ? asShort(aShort) : asShort(anInt);
            case 6 -> (int) (ok ? asLong(8L) : asLong(8));
            case 7 -> ok ? ((Square) square).size() : ((Circle) square).size();
            case 8 -> ok ? ((Mode) mode).ordinal() : ((Mode) anInt).ordinal();
            case 9 -> ok ? ((Number) aShort).intValue() : ((Number) aChar).intValue();
            case 10 -> ok ? (Byte) bytes[1] : (Short) bytes[1];
            case 11 -> ok ? ((Boolean) flag.get() ? 1 : 2) : (Integer) flag.get();
            case 12 -> ok ? ObjectFaultsTest.<Short>unchecked(aShort) : ObjectFaultsTest.<Short>unchecked(anInt);
            case 13 -> {
                if (!ok) {
                    yield ObjectFaultsTest.<Circle>unchecked(square).size();
                }
                yield ObjectFaultsTest.<Square>unchecked(square).size();
            }
            case 14 -> ok ? (Short) new Wrapped<>(aShort).value() : (Byte) new Wrapped<>(aShort).value();
            case 15 -> ok ? square.size() : (Integer) (Object) square;
            case 16 -> {
                Object sum = (Short) aShort + 1;
                yield ok ? (Integer) sum : (Short) sum;
            }
            case 17 -> {
                Object made = Short.valueOf((short) 3);
                yield ok ? (Short) made : (Integer) made;
            }
            case 18 -> ok ? (int) anInt : (int) (Object) bytes;
            default -> {
                bytes[0] = (byte) 4;
                if (!ok) {
                    bytes[0] = anInt;
                }
                yield (Byte) bytes[0];
            }
        };
    }

    @Kernel
    static void castKernel(WorkItem it, int form, int bad, IntArray out) {
        out.set(0, cast(form, bad));
    }

    @DeviceTest
    void aBadCastFaults(Device device) {
        agrees(device, ObjectFaultsTestKernels::castKernel, ObjectFaultsTest::cast, CAST_FORMS, "cannot be cast to");
    }

    private interface Launcher {
        void launch(Device device, Range range, int form, int bad, IntArray out);
    }

    private static void agrees(Device device, Launcher kernel, IntBinaryOperator java, int forms, String problem) {
        for (int i = 0; i < forms; i++) {
            int form = i;
            IntArray out = IntArray.allocate(device, 1);
            kernel.launch(device, Range.of(1), form, 0, out);
            assertEquals(java.applyAsInt(form, 0), out.get(0), "form " + form);

            kernel.launch(device, Range.of(1), form, 1, out);
            KernelException fault = Faults.next(device, "form " + form);
            assertEquals(Faults.lineOnHost(() -> java.applyAsInt(form, 1)), fault.line(), fault::getMessage);
            assertTrue(fault.getMessage().contains(problem), fault::getMessage);
        }
    }
}
