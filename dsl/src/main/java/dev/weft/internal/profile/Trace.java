package dev.weft.internal.profile;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** A timeline in the JSON of Chrome's trace events, which Perfetto opens. It has a track for each queue and host thread. */
final class Trace {
    private final String file;
    private final int mostSpans;
    private final long origin = System.nanoTime();
    private final Clock host = new Clock(1, "host");
    private final List<Clock> clocks = new ArrayList<>(List.of(host));
    private final List<Track> tracks = new ArrayList<>();
    private final List<Span> spans = new ArrayList<>();

    /** These two are weak, so that profiling keeps no device, queue or thread alive. */
    private final Map<Object, Clock> clockOfDevice = new WeakHashMap<>();

    private final Map<Object, Track> trackOfOwner = new WeakHashMap<>();
    private long dropped;

    /** The host's or a device's. The trace shows it as a process. */
    private static final class Clock {
        final int id;
        final String name;
        int queues;

        /** Added to a reading, it gives the time since the origin: the least by which nothing starts before it is submitted. */
        long offset = Long.MIN_VALUE;

        Clock(int id, String name) {
            this.id = id;
            this.name = name;
        }
    }

    private record Track(Clock clock, int id, String name) {}

    private record Span(Track track, Activity activity, long start, long nanos) {}

    Trace(String file, int mostSpans) {
        this.file = file;
        this.mostSpans = mostSpans;
        host.offset = 0;
    }

    /** For what this thread has just waited for. */
    synchronized void addOnHost(Activity activity, long nanos) {
        Thread thread = Thread.currentThread();
        if (hasRoom()) {
            Track track = trackOfOwner.computeIfAbsent(thread, _ -> newTrack(host, thread.getName()));
            spans.add(new Span(track, activity, System.nanoTime() - nanos - origin, nanos));
        }
    }

    synchronized void add(Activity activity, Profiler.Place place, long nanos) {
        if (hasRoom()) {
            Clock clock = clockOfDevice.computeIfAbsent(place.device(), _ -> {
                clocks.add(new Clock(clocks.size() + 1, activity.device()));
                return clocks.getLast();
            });
            clock.offset = Math.max(clock.offset, place.submitted() - origin - place.start());
            Track track = trackOfOwner.computeIfAbsent(place.queue(), _ -> newTrack(clock, "queue " + ++clock.queues));
            spans.add(new Span(track, activity, place.start(), nanos));
        }
    }

    private boolean hasRoom() {
        if (spans.size() == mostSpans) {
            dropped++;
        }
        return dropped == 0;
    }

    private Track newTrack(Clock clock, String name) {
        tracks.add(new Track(clock, tracks.size() + 1, name));
        return tracks.getLast();
    }

    /** Returns what to tell the user. */
    synchronized String save() {
        try (Writer out = Files.newBufferedWriter(Path.of(file))) {
            out.write("{\"traceEvents\":[");
            String separator = "\n";
            for (Clock clock : clocks) {
                out.write(separator + naming("process_name", clock, 0, clock.name));
                separator = ",\n";
            }
            for (Track track : tracks) {
                out.write(separator + naming("thread_name", track.clock, track.id, track.name));
            }
            for (Span span : spans) {
                out.write(separator + event(span));
            }
            out.write("\n]}\n");
        } catch (IOException | InvalidPathException e) {
            return "Weft cannot write the timeline that WEFT_PROFILE names: " + e;
        }
        return "Weft's timeline is in " + file + (dropped == 0 ? "" : ", without its last " + dropped + " events");
    }

    private static String naming(String kind, Clock clock, int track, String name) {
        return "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%s,\"tid\":%s,\"args\":{\"name\":%s}}"
                .formatted(kind, clock.id, track, quoted(name));
    }

    private static String event(Span span) {
        String details = switch (span.activity) {
            case Activity.Launch launch -> ",\"items\":" + launch.items() + ",\"groupSize\":" + launch.groupSize();
            case Activity.Copy copy -> ",\"bytes\":" + copy.bytes();
            case Activity.Build _, Activity.NativeWork _ -> "";
        };
        return "{\"ph\":\"X\",\"name\":%s,\"pid\":%s,\"tid\":%s,\"ts\":%s,\"dur\":%s,\"args\":{\"device\":%s%s}}"
                .formatted(
                        quoted((span.activity instanceof Activity.Build ? "build " : "") + span.activity.label()),
                        span.track.clock.id,
                        span.track.id,
                        micros(span.start + span.track.clock.offset),
                        micros(span.nanos),
                        quoted(span.activity.device()),
                        details);
    }

    private static String micros(long nanos) {
        return BigDecimal.valueOf(Math.max(0, nanos), 3).toPlainString();
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
            json.append(isPlain ? String.valueOf(c) : "\\u" + HexFormat.of().toHexDigits(c));
        }
        return json.append('"').toString();
    }
}
