package dev.weft.internal.fault;

import static dev.weft.backend.LaunchReport.PRINT_CAPACITY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.PrintSite;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;

/** What one launch printed. It is formatted here, since drivers' {@code printf} differs from Java's and each other's. */
public final class PrintLog {
    /** An entry's site and item. */
    private static final int HEADER_WORDS = 2;

    private final KernelFacts kernel;
    private final List<Entry> entries = new ArrayList<>();
    private long reserved;

    private record Entry(long item, String format, List<Object> arguments) {
        String text() {
            try {
                return String.format(Locale.ROOT, format, arguments.toArray());
            } catch (IllegalFormatException e) {
                return "printf(\"" + format + "\") failed: " + e + System.lineSeparator();
            }
        }
    }

    public PrintLog(KernelFacts kernel) {
        this.kernel = kernel;
    }

    public void add(String format, long item, Object[] arguments) {
        reserved += HEADER_WORDS + arguments.length;
        if (reserved <= PRINT_CAPACITY) {
            entries.add(new Entry(item, format, Arrays.asList(arguments.clone())));
        }
    }

    public void add(int site, long item, long[] bits) {
        PrintSite print = kernel.printSites().get(site);
        Object[] arguments = new Object[bits.length];
        Arrays.setAll(arguments, index -> box(print.types().charAt(index), bits[index]));
        add(print.format(), item, arguments);
    }

    public void addBuffer(MemorySegment words) {
        long count = words.getAtIndex(JAVA_LONG, 0) & 0xFFFF_FFFFL;
        long at = 1;
        while (at <= Math.min(count, PRINT_CAPACITY) && words.getAtIndex(JAVA_LONG, at) != 0) {
            int site = (int) words.getAtIndex(JAVA_LONG, at) - 1;
            long arguments = kernel.printSites().get(site).types().length();
            long[] bits = words.asSlice((at + HEADER_WORDS) * Long.BYTES, arguments * Long.BYTES)
                    .toArray(JAVA_LONG);
            add(site, words.getAtIndex(JAVA_LONG, at + 1), bits);
            at += HEADER_WORDS + arguments;
        }
        reserved = count;
    }

    private static Object box(char type, long bits) {
        return switch (type) {
            case 'Z' -> (int) bits != 0;
            case 'B' -> (byte) bits;
            case 'S' -> (short) bits;
            case 'C' -> (char) bits;
            case 'I' -> (int) bits;
            case 'J' -> bits;
            case 'F' -> Float.intBitsToFloat((int) bits);
            case 'D' -> Double.longBitsToDouble(bits);
            default -> throw new IllegalArgumentException("Not a primitive's descriptor: " + type);
        };
    }

    /** Prints in the order of the items, and for each item in the order of its calls. */
    public void flush() {
        entries.sort(Comparator.comparingLong(Entry::item));
        StringBuilder text = new StringBuilder();
        entries.forEach(entry -> text.append(entry.text()));
        System.out.print(text);
        System.out.flush();
        if (reserved > PRINT_CAPACITY) {
            System.err.println(kernel.name() + " printed too much, and the rest was dropped: a launch may print "
                    + PRINT_CAPACITY + " words, of which a call takes two, and one for each argument.");
        }
    }
}
