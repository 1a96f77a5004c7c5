package dev.weft.internal.array;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Length;
import java.lang.foreign.MemorySegment;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordLayoutTest {
    record Inner(short count, boolean flag) {}

    record Outer(byte tag, Inner inner, long wide, DayOfWeek day, char letter) {}

    record Named(String name) {}

    record Chain(int value, Chain next) {}

    record Nothing() {}

    @Test
    void isThatOfACStruct() {
        Outer value = new Outer((byte) 1, new Inner((short) 0x0302, true), 0x0807060504030201L, DayOfWeek.FRIDAY, 'A');
        RecordLayout layout = RecordLayout.of(Outer.class);
        byte[] bytes = new byte[layout.bytes()];
        Arrays.fill(bytes, (byte) -1);
        layout.write(MemorySegment.ofArray(bytes), 0, value);
        assertEquals(
                "0100" + "02030100" + "0000" + "0102030405060708" + "04000000" + "4100" + "0000",
                HexFormat.of().formatHex(bytes));
        assertEquals(value, layout.read(MemorySegment.ofArray(bytes), 0));
    }

    sealed interface Choice {}

    record Wide(long value) implements Choice {}

    record Narrow(Byte value) implements Choice {}

    @SuppressWarnings("ArrayRecordComponent")
    record Mixed(@Length(3) short[] values, Choice choice) {}

    record Generic<T>(T value) {}

    @Test
    void anArrayLiesInlineAndTheCasesOfASealedInterfaceFollowTheirTag() {
        RecordLayout layout = RecordLayout.of(Mixed.class);
        MemorySegment memory = MemorySegment.ofArray(new byte[layout.bytes()]);
        layout.write(memory, 0, new Mixed(new short[] {1, 2, 3}, new Wide(9)));
        assertEquals(
                "010002000300" + "0000" + "01000000" + "00" + "000000" + "0900000000000000",
                HexFormat.of().formatHex(memory.toArray(JAVA_BYTE)));
        assertEquals(new Wide(9), ((Mixed) layout.read(memory, 0)).choice());

        layout.reverseBytes(memory, 0);
        assertEquals(
                "000100020003" + "0000" + "00000001" + "00" + "000000" + "0000000000000009",
                HexFormat.of().formatHex(memory.toArray(JAVA_BYTE)));
    }

    @Test
    void refusesWhatIsNotPlainData() {
        Map.of(
                        Generic.class,
                        "new StructType<",
                        Named.class,
                        "its component name is a String",
                        Chain.class,
                        "contains itself",
                        Nothing.class,
                        "has no data",
                        Record.class,
                        "is not a record")
                .forEach((type, reason) -> {
                    String message = assertThrows(IllegalArgumentException.class, () -> RecordLayout.of(type))
                            .getMessage();
                    assertTrue(message.contains(reason), message);
                });
    }
}
