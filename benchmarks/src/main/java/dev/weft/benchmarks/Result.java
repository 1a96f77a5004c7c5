package dev.weft.benchmarks;

import java.util.List;
import java.util.Locale;

/**
 * A row of the tables in {@code docs/performance.md}. Rates are medians. Ratios are of Weft's rate to the peer's:
 * {@code ratio} between the medians, and the other two the extremes among single rounds.
 */
public record Result(
        String name, String peerName, String unit, double weft, double peer, double lowest, double highest) {
    public static final String HEADING =
            "| Benchmark | Peer | Weft's rate | Peer's rate | Ratio | In single rounds |\n|---|---|---|---|---|---|";

    public double ratio() {
        return weft / peer;
    }

    public static double geometricMean(List<Result> results) {
        return Math.exp(results.stream()
                .mapToDouble(result -> Math.log(result.ratio()))
                .average()
                .orElseThrow());
    }

    public String row() {
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s | %s | %.3f | %.3f to %.3f |",
                name,
                peerName,
                rate(weft),
                rate(peer),
                ratio(),
                lowest,
                highest);
    }

    private String rate(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.3g %s" : "%,.0f %s", value, unit);
    }
}
