package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Npy;
import dev.weft.ShortView3;
import dev.weft.test.DeviceTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class NpyTest {
    @TempDir
    Path folder;

    private Path file(int version, String header, byte... data) throws IOException {
        ByteBuffer bytes =
                ByteBuffer.allocate(12 + header.length() + data.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1)).putShort((short) version);
        (version == 1 ? bytes.putShort((short) header.length()) : bytes.putInt(header.length()))
                .put(header.getBytes(StandardCharsets.US_ASCII))
                .put(data);
        return Files.write(folder.resolve("data.npy"), Arrays.copyOf(bytes.array(), bytes.position()));
    }

    private static String header(String type, String fortran, String shape) {
        return "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
    }

    @DeviceTest
    void aViewIsWrittenInRowMajorOrderAfterAnAlignedHeader(Device device) throws IOException {
        Path file = folder.resolve("out.npy");
        FloatArray x = FloatArray.of(device, new float[] {1, 2, 3, 4, 5, 6});

        Npy.write(file, x.view(2, 3).transposed());
        FloatView2 matrix = Npy.read(device, file).view(FloatView2.class);

        assertArrayEquals(new float[] {1, 4, 2, 5, 3, 6}, matrix.toArray());
        assertEquals(3, matrix.extent(0));
        byte[] bytes = Files.readAllBytes(file);
        assertEquals(128 + 24, bytes.length);
        assertEquals(
                header("'<f4'", "False", "(3, 2)").strip(),
                new String(bytes, 10, 118, StandardCharsets.US_ASCII).strip());
        assertEquals(4f, ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getFloat(132));
    }

    @DeviceTest
    void fortranOrderAndBigEndianAreUndone(Device device) throws IOException {
        ByteBuffer data = ByteBuffer.allocate(2 * 24);
        IntStream.range(0, 24).forEach(at -> data.putShort((short) (1000 * (at % 2) + 100 * (at / 2 % 3) + at / 6)));
        ShortView3 box = Npy.read(device, file(2, header("'>i2'", "True", "(2, 3, 4)"), data.array()))
                .view(ShortView3.class);
        assertEquals(1203, box.get(1, 2, 3));
        assertEquals(102, box.get(0, 1, 2));
        Npy half = Npy.read(device, file(3, header("\">f2\"", "False", "()"), (byte) 0x3E, (byte) 0));
        assertEquals(List.of(), half.shape());
        assertEquals(1.5f, half.array(HalfArray.class).get(0));
        Npy flags = Npy.read(device, file(1, header("'|b1'", "False", "(2L,)"), (byte) 1, (byte) 0));
        assertArrayEquals(new byte[] {1, 0}, flags.array(ByteArray.class).toArray());
    }

    @DeviceTest
    void anArrayOfSeveralChunksOrNoneComesBackWhole(Device device) throws IOException {
        Path file = folder.resolve("out.npy");
        int[] values = IntStream.range(0, 2100 * 2000).toArray();
        Npy.write(file, IntArray.of(device, values).view(2100, 2000));
        assertArrayEquals(values, Npy.read(device, file).array(IntArray.class).toArray());

        byte[] data = Arrays.copyOfRange(Files.readAllBytes(file), 128, 128 + 4 * values.length);
        IntView2 columns = Npy.read(device, file(1, header("'<i4'", "True", "(2000, 2100)"), data))
                .view(IntView2.class);
        assertArrayEquals(values, columns.transposed().toArray());

        new Npy(DoubleArray.allocate(device, 0), List.of(3L, 0L, 1L, 1L, 1L)).write(file);
        assertEquals(List.of(3L, 0L, 1L, 1L, 1L), Npy.read(device, file).shape());
        Npy.write(file, BFloat16Array.of(device, new float[] {-1.5f}));
        assertEquals(-1.5f, Npy.read(device, file).array(FloatArray.class).get(0));
    }

    private static void assertRefused(Device device, Path file, String phrase) {
        String message =
                assertThrows(IOException.class, () -> Npy.read(device, file)).getMessage();
        assertTrue(message.startsWith(file + " ") && message.contains(phrase), message);
    }

    @DeviceTest
    void aDamagedFileIsRefusedByName(Device device) throws IOException {
        assertRefused(device, file(1, header("'<i2'", "False", "(2,)"), new byte[3]), "takes 4 bytes, but it has 3");
        assertRefused(device, file(1, header("'<i8'", "False", "(4294967296, 4294967296)")), "but it has 0");
        assertRefused(device, file(1, header("'<i2'", "False", "(-2,)")), "its shape is (-2,)");
        assertRefused(device, file(1, header("'<i2'", "Maybe", "(0,)")), "no fortran_order");
        assertRefused(device, file(1, header("'|u1'", "False", "(0,)")), "the type u1");
        assertRefused(device, file(1, header("[('x', '<f4')]", "False", "(0,)")), "holds records");
        assertRefused(device, file(4, header("'<i2'", "False", "(0,)")), "version 4");
        Path whole = file(1, header("'<i2'", "False", "(0,)"));
        assertRefused(device, Files.write(whole, Arrays.copyOf(Files.readAllBytes(whole), 20)), "header claims");
        assertRefused(device, Files.write(whole, new byte[0]), "does not start as a .npy file");
    }

    @DeviceTest
    void anotherTypeOrRankIsNamed(Device device) {
        Npy line = new Npy(IntArray.allocate(device, 2), List.of(2L));
        assertEquals(
                "This holds IntArray[2] in the shape [2], which is no IntView2.",
                assertThrows(IllegalArgumentException.class, () -> line.view(IntView2.class))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> new Npy(line.array(), List.of(3L)));
    }

    @DeviceTest
    void aFailedWriteLeavesTheOldFile(Device device) throws IOException {
        Path file = Files.writeString(folder.resolve("out.npy"), "old");
        IntArray closed = IntArray.allocate(device, 1);
        closed.close();
        assertThrows(IllegalStateException.class, () -> Npy.write(file, closed));
        assertEquals("old", Files.readString(file));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(file), files.toList());
        }
    }
}
