package dev.weft.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Drivers' binaries and the tuner's answers. Processes may share it: a file appears whole or not at all, and carries a checksum, since
 * drivers crash on damaged binaries. Any failure is a miss.
 */
public final class DiskCache {
    /** The format's version is in the folder's name, so that releases do not evict each other's files. */
    private static final String SUBFOLDER = "binaries-1";

    private static final long MAX_BYTES = 256 << 20;
    private static final int CHECKSUM_BYTES = 32;

    private final Path folder;
    private final long maxBytes;
    private final AtomicBoolean trimmed = new AtomicBoolean();

    DiskCache(Path root, long maxBytes) {
        this.folder = root.resolve(SUBFOLDER);
        this.maxBytes = maxBytes;
    }

    /** The cache in the folder that {@code WEFT_CACHE} names, else in the user's; none if the variable is {@code off}. */
    public static Optional<DiskCache> of(Map<String, String> environment) {
        String chosen = environment.getOrDefault("WEFT_CACHE", "").strip();
        try {
            return chosen.equalsIgnoreCase("off")
                    ? Optional.empty()
                    : Optional.of(new DiskCache(
                            chosen.isEmpty() ? userCaches(environment).resolve("weft") : Path.of(chosen), MAX_BYTES));
        } catch (InvalidPathException e) {
            note(e);
            return Optional.empty();
        }
    }

    private static Path userCaches(Map<String, String> environment) {
        String system = System.getProperty("os.name");
        String stated = environment.getOrDefault(system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME", "");
        return stated.isBlank()
                ? Path.of(System.getProperty("user.home"), system.startsWith("Mac") ? "Library/Caches" : ".cache")
                : Path.of(stated);
    }

    /** The key for a build. The settings must name the options, the device and the driver's version. */
    public static String key(byte[] code, String... settings) {
        MessageDigest digest = sha256();
        for (String setting : settings) {
            digest.update((setting + '\0').getBytes(UTF_8));
        }
        return HexFormat.of().formatHex(digest.digest(code));
    }

    public Optional<byte[]> load(String key) {
        Path file = folder.resolve(key);
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > maxBytes) {
                return Optional.empty();
            }
            byte[] stored = Files.readAllBytes(file);
            byte[] binary = Arrays.copyOfRange(stored, Math.min(CHECKSUM_BYTES, stored.length), stored.length);
            return Arrays.equals(stored, withChecksum(key, binary)) ? Optional.of(binary) : Optional.empty();
        } catch (IOException e) {
            note(e);
            return Optional.empty();
        }
    }

    public void store(String key, byte[] binary) {
        try {
            Files.createDirectories(folder);
            if (!trimmed.getAndSet(true)) {
                trim();
            }
            Path draft = Files.createTempFile(folder, key, ".tmp");
            try {
                Files.write(draft, withChecksum(key, binary));
                Files.move(draft, folder.resolve(key), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException | UncheckedIOException e) {
            note(e);
        }
    }

    /** Deletes the oldest files past the limit. */
    private void trim() throws IOException {
        record Entry(Path file, long modified, long bytes) {}
        List<Entry> newestFirst;
        try (Stream<Path> files = Files.list(folder)) {
            newestFirst = files.map(file -> new Entry(
                            file, file.toFile().lastModified(), file.toFile().length()))
                    .sorted(Comparator.comparingLong(Entry::modified).reversed())
                    .toList();
        }
        long bytes = 0;
        for (Entry entry : newestFirst) {
            bytes += entry.bytes();
            if (bytes > maxBytes) {
                Files.deleteIfExists(entry.file());
            }
        }
    }

    private static byte[] withChecksum(String key, byte[] binary) {
        MessageDigest digest = sha256();
        digest.update(key.getBytes(UTF_8));
        return ByteBuffer.allocate(CHECKSUM_BYTES + binary.length)
                .put(digest.digest(binary))
                .put(binary)
                .array();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    private static void note(Exception problem) {
        System.getLogger("dev.weft").log(Level.DEBUG, "Going without the binary cache", problem);
    }
}
