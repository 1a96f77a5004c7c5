package dev.weft.internal.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Totals for each kernel and each route of copying, on each device. */
final class ProfileTable {
    private final Map<Key, Row> rows = new HashMap<>();

    private record Key(String device, String name) {}

    private static final class Row {
        final Key key;
        final LongSummaryStatistics runs = new LongSummaryStatistics();
        long buildNanos;
        long bytes;

        Row(Key key) {
            this.key = key;
        }
    }

    synchronized void add(Activity activity, long nanos) {
        Row row = rows.computeIfAbsent(new Key(activity.device(), activity.label()), Row::new);
        if (activity instanceof Activity.Build) {
            row.buildNanos += nanos;
        } else {
            row.runs.accept(nanos);
            row.bytes += activity instanceof Activity.Copy copy ? copy.bytes() : 0;
        }
    }

    /** The longest total comes first. Names come last, so that long ones do not push the figures out of line. */
    @Override
    public synchronized String toString() {
        StringBuilder table = new StringBuilder(String.format(
                Locale.ROOT,
                "Weft's profile, by the devices' clocks:%n%9s %11s %11s %11s %9s %8s  %s%n",
                "count",
                "total ms",
                "mean us",
                "most us",
                "build ms",
                "GB/s",
                "work"));
        rows.values().stream()
                .sorted(Comparator.comparingLong(row -> -row.runs.getSum()))
                .forEach(row -> table.append(String.format(
                        Locale.ROOT,
                        "%9d %11.3f %11.1f %11.1f %9s %8s  %s on %s%n",
                        row.runs.getCount(),
                        row.runs.getSum() / 1e6,
                        row.runs.getAverage() / 1e3,
                        Math.max(row.runs.getMax(), 0) / 1e3,
                        ratio(row.buildNanos, 1_000_000),
                        ratio(row.bytes, row.runs.getSum()),
                        row.key.name(),
                        row.key.device())));
        return table.toString();
    }

    private static String ratio(long amount, long per) {
        return amount == 0 || per == 0 ? "-" : String.format(Locale.ROOT, "%.1f", (double) amount / per);
    }
}
