package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Objects;

/** Reading a record from a {@code StructArray} runs its canonical constructor, on a device as on the host. */
class StoredRecordsTest {
    record Twice(int value) {
        Twice {
            value *= 2;
        }
    }

    record AtLeastOne(int value) {
        AtLeastOne(int value) {
            this.value = Math.max(1, value);
        }
    }

    record Outer(Twice twice, AtLeastOne one, int extra) {
        Outer {
            extra += twice.value();
        }

        int digest() {
            return (twice.value() * 100 + one.value()) * 100 + extra;
        }
    }

    @Kernel(groupSize = 1)
    static void digest(GroupItem it, StructArray<Outer> records, IntArray out) {
        out.set(0, records.get(0).digest());
        out.set(1, records.get(1).digest());
        StructArray<Outer> staged = it.localStructs(Outer.class, 1);
        Outer[] kept = {new Outer(new Twice(1), new AtLeastOne(5), 3)};
        staged.set(0, kept[0]);
        out.set(2, staged.get(0).digest());
        out.set(3, kept[0].digest());
    }

    @DeviceTest
    void aKernelReadsWhatTheHostDoes(Device device) {
        Outer made = new Outer(new Twice(1), new AtLeastOne(5), 3);
        StructArray<Outer> records = StructArray.allocate(device, Outer.class, 2);
        records.set(0, made);
        IntArray out = IntArray.allocate(device, 4);
        StoredRecordsTestKernels.digest(device, Range.of(1), records, out);
        int first = records.get(0).digest();
        assertArrayEquals(new int[] {first, records.get(1).digest(), first, made.digest()}, out.toArray());
    }

    record Asserted(int value) {
        Asserted {
            assert value > 0;
        }
    }

    record Guarded(int value) {
        Guarded(int value) {
            if (value <= 0) {
                throw new IllegalArgumentException("not positive: " + value);
            } else {
                this.value = value;
            }
        }
    }

    record CheckedByTheJdk(int value) {
        CheckedByTheJdk {
            Objects.checkIndex(value, 100);
        }
    }

    record Valid(Asserted asserted, Guarded guarded, CheckedByTheJdk checked) {}

    @Kernel
    static void sum(WorkItem it, StructArray<Valid> records, IntArray out) {
        Valid valid = records.get(0);
        out.set(
                0,
                valid.asserted().value()
                        + valid.guarded().value()
                        + valid.checked().value());
    }

    @DeviceTest
    void aConstructorMayValidate(Device device) {
        Valid[] valid = {new Valid(new Asserted(1), new Guarded(20), new CheckedByTheJdk(30))};
        IntArray out = IntArray.allocate(device, 1);
        StoredRecordsTestKernels.sum(device, Range.of(1), StructArray.of(device, valid), out);
        assertEquals(51, out.get(0));
    }

    @Kernel
    static void readOne(WorkItem it, boolean first, StructArray<Asserted> a, StructArray<Guarded> b, IntArray out) {
        out.set(0, first ? a.get(0).value() : b.get(0).value());
    }

    @DeviceTest
    void fieldsThatItRejectsAreAFault(Device device) {
        StructArray<Asserted> a = StructArray.allocate(device, Asserted.class, 1);
        StructArray<Guarded> b = StructArray.allocate(device, Guarded.class, 1);
        for (boolean first : new boolean[] {true, false}) {
            StoredRecordsTestKernels.readOne(device, Range.of(1), first, a, b, IntArray.allocate(device, 1));
            KernelException fault = Faults.next(device, "zeros");
            assertEquals(Faults.lineOnHost(first ? a::toArray : b::toArray), fault.line(), fault::getMessage);
        }
    }

    record Digit(int value) {
        Digit {
            Objects.checkIndex(value - 1, 9);
        }
    }

    record Explained(Twice part) {
        Explained {
            if (Objects.requireNonNull(part, "part").value() <= 0) {
                String message = "not positive: " + part;
                throw new IllegalArgumentException(message);
            }
        }
    }

    @Kernel
    static void readEither(WorkItem it, boolean first, StructArray<Digit> a, StructArray<Explained> b, IntArray out) {
        out.set(0, first ? a.get(0).value() : b.get(0).part().value());
    }

    @DeviceTest
    void noCheckIsSkipped(Device device) {
        StructArray<Digit> a = StructArray.allocate(device, Digit.class, 1);
        StructArray<Explained> b = StructArray.allocate(device, Explained.class, 1);
        for (boolean first : new boolean[] {true, false}) {
            StoredRecordsTestKernels.readEither(device, Range.of(1), first, a, b, IntArray.allocate(device, 1));
            KernelException fault = Faults.next(device, "zeros");
            assertEquals(Faults.lineOnHost(first ? a::toArray : b::toArray), fault.line(), fault::getMessage);
        }
    }
}
