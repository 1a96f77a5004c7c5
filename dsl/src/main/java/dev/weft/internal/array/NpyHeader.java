package dev.weft.internal.array;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a {@code .npy} file says of its array: a signature, a version, a length, and a Python dictionary.
 *
 * @param type NumPy's code for the elements, such as {@code f4}
 */
public record NpyHeader(String type, ByteOrder order, boolean isFortran, List<Long> shape) {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
    private static final int ALIGNMENT = 64;

    /** NumPy's own reader takes 10,000 bytes, and 64 axes. */
    private static final int LONGEST = 10_000;

    /** A header, and the bytes that follow it. */
    public record Parsed(NpyHeader header, MemorySegment data) {}

    /** The exception's message completes a sentence about the file. */
    public static Parsed parse(MemorySegment file) throws IOException {
        ByteBuffer start = file.asSlice(0, Math.min(file.byteSize(), LONGEST + ALIGNMENT))
                .asByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN);
        if (start.remaining() < MAGIC.length + 6
                || !start.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
            throw new IOException("does not start as a .npy file does. If it is an .npz archive, unzip it.");
        }
        int version = Byte.toUnsignedInt(start.get(MAGIC.length));
        if (version < 1 || version > 3) {
            throw new IOException("has version " + version + " of the format, and Weft reads 1 to 3.");
        }
        start.position(MAGIC.length + 2);
        long length = version == 1 ? Short.toUnsignedLong(start.getShort()) : Integer.toUnsignedLong(start.getInt());
        if (length > Math.min(start.remaining(), LONGEST)) {
            throw new IOException("is damaged: its header claims " + length + " bytes.");
        }
        String text = StandardCharsets.ISO_8859_1
                .decode(start.slice(start.position(), (int) length))
                .toString();
        return new Parsed(parse(text), file.asSlice(start.position() + length));
    }

    private static NpyHeader parse(String text) throws IOException {
        if (Pattern.compile("['\"]descr['\"]\\s*:\\s*\\[").matcher(text).find()) {
            throw new IOException("holds records. Save each field as an array of its own.");
        }
        Matcher type = entry(text, "descr", "['\"]([<>|=]?)([^'\"]+)['\"]");
        String extents = entry(text, "shape", "\\(([^)]*)\\)").group(1).strip();
        List<String> numbers = extents.isEmpty() ? List.of() : List.of(extents.split("\\s*,\\s*", 0));
        if (numbers.isEmpty() != extents.isEmpty()
                || !numbers.stream().allMatch(number -> number.matches("[0-9]{1,18}L?"))) {
            throw new IOException("is damaged: its shape is (" + extents + ").");
        }
        return new NpyHeader(
                type.group(2),
                type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                entry(text, "fortran_order", "(True|False)").group(1).equals("True"),
                numbers.stream()
                        .map(number -> Long.valueOf(number.replace("L", "")))
                        .toList());
    }

    private static Matcher entry(String text, String key, String value) throws IOException {
        Matcher entry =
                Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value).matcher(text);
        if (!entry.find()) {
            throw new IOException("is damaged: its header has no " + key + ".");
        }
        return entry;
    }

    /** In version 1, padded so that the data are aligned. */
    public ByteBuffer bytes() {
        String extents = shape.stream().map(String::valueOf).collect(Collectors.joining(", "));
        String text = "{'descr': '" + (order.equals(ByteOrder.BIG_ENDIAN) ? ">" : "<") + type + "', 'fortran_order': "
                + (isFortran ? "True" : "False") + ", 'shape': (" + extents + (shape.size() == 1 ? "," : "") + "), }";
        int before = MAGIC.length + 4;
        String padded = text + " ".repeat(Math.floorMod(-(before + text.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(before + padded.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .put(new byte[] {1, 0})
                .putShort((short) padded.length())
                .put(padded.getBytes(StandardCharsets.US_ASCII))
                .flip();
    }
}
