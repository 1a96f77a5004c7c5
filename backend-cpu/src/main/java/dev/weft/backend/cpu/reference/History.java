package dev.weft.backend.cpu.reference;

import dev.weft.backend.cpu.reference.Access.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The accesses to an array that a later one could race with. For each element and kind it keeps two: the latest, and the
 * most distant one not ordered before that. Where barriers do the ordering, whatever races with a forgotten access races
 * with one of these as well. Its elements are the smallest that the array has been seen as.
 */
final class History {
    private static final Kind[] KINDS = Kind.values();
    private static final int SLOTS = 2 * KINDS.length;
    private static final long[] UNUSED = {};

    private @Nullable Page[] pages;
    private long length;
    private int elementBytes;

    History(long length, int elementBytes) {
        this.length = length;
        this.elementBytes = elementBytes;
        pages = new Page[Storage.Pages.count(length)];
    }

    int elementBytes() {
        return elementBytes;
    }

    /** Cuts the elements into parts of this size, if they are larger. Each part keeps the accesses to the whole. */
    void refine(int bytes) {
        int parts = elementBytes / bytes;
        if (parts <= 1) {
            return;
        }
        @Nullable Page[] coarse = pages;
        length *= parts;
        elementBytes = bytes;
        pages = new Page[Storage.Pages.count(length)];
        for (int number = 0; number < pages.length; number++) {
            Page whole = coarse[number / parts];
            long first = (long) number * Storage.Pages.LENGTH;
            for (long part = first; whole != null && part < Math.min(length, first + Storage.Pages.LENGTH); part++) {
                for (int slot = 0; slot < SLOTS; slot++) {
                    long stamp = whole.get(slot, part / parts);
                    if (stamp != 0) {
                        page(part).set(slot, part, stamp);
                    }
                }
            }
        }
    }

    /** An access that races with the one that the item is about to make, if there is one. */
    @Nullable
    Access conflict(Object array, long element, Kind kind, Ordering item) {
        Page page = page(element);
        for (int slot = 0; slot < SLOTS; slot++) {
            long stamp = page.get(slot, element);
            if (stamp != 0 && kind.conflictsWith(KINDS[slot / 2]) && !item.follows(stamp)) {
                return new Access(array, element * elementBytes, KINDS[slot / 2], stamp);
            }
        }
        return null;
    }

    void add(long element, Kind kind, Ordering item, long stamp) {
        Page page = page(element);
        int latestSlot = latestSlot(kind);
        long latest = page.get(latestSlot, element);
        long distant = page.get(latestSlot + 1, element);
        if (!item.follows(latest)
                && (item.follows(distant) || item.scopeWith(latest).compareTo(item.scopeWith(distant)) >= 0)) {
            page.set(latestSlot + 1, element, latest);
        }
        page.set(latestSlot, element, stamp);
    }

    boolean wasWritten(long element) {
        Page page = page(element);
        return page.get(latestSlot(Kind.WRITE), element) != 0 || page.get(latestSlot(Kind.ATOMIC_WRITE), element) != 0;
    }

    @SuppressWarnings("EnumOrdinal") // Slots are read back through KINDS, so any order will do.
    private static int latestSlot(Kind kind) {
        return 2 * kind.ordinal();
    }

    private Page page(long element) {
        Page page = pages[Storage.Pages.of(element)];
        if (page == null) {
            page = new Page();
            pages[Storage.Pages.of(element)] = page;
        }
        return page;
    }

    /** Stamps by slot and element. Most slots are never used, and take no room. */
    private final class Page {
        private final long[][] slots = new long[SLOTS][];

        Page() {
            Arrays.fill(slots, UNUSED);
        }

        long get(int slot, long element) {
            return slots[slot].length == 0 ? 0 : slots[slot][Storage.Pages.place(element)];
        }

        void set(int slot, long element, long stamp) {
            if (slots[slot].length == 0) {
                slots[slot] = new long[(int) Math.min(length, Storage.Pages.LENGTH)];
            }
            slots[slot][Storage.Pages.place(element)] = stamp;
        }
    }
}
