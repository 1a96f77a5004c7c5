package dev.weft.benchmarks;

import com.aparapi.Range;
import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.FloatArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A new JVM's time from {@code main} to the checked result of one small kernel. */
final class AparapiStartUp {
    private static final int N = AparapiPeer.GROUP;

    private AparapiStartUp() {}

    static List<Result> race(DeviceInfo info, int rounds) {
        List<Contender> weft = List.of(inNewJvm("first result", "weft", info.id()));
        List<Contender> peers = List.of(inNewJvm("Aparapi", "aparapi", info.name()));
        return Race.run(new Work(1, "a second"), new Expected(List.of(), 0, 0, 0), weft, peers, rounds);
    }

    private static Contender inNewJvm(String name, String side, String device) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        var command = new ProcessBuilder(
                        java,
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-cp",
                        classPath,
                        AparapiStartUp.class.getName(),
                        side,
                        device)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        return new Contender(name, false, launches -> launches * seconds(command), List.of());
    }

    private static double seconds(ProcessBuilder command) {
        try {
            Process jvm = command.start();
            String output = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (jvm.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("A new JVM failed:\n" + output);
            }
            return Double.parseDouble(output.lines().toList().getLast());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) {
        long start = System.nanoTime();
        float[] ones = new float[N];
        Arrays.fill(ones, 1);
        float[] sums = args[0].equals("weft") ? onWeft(args[1], ones) : onAparapi(args[1], ones);
        double seconds = (System.nanoTime() - start) * 1e-9;
        for (float sum : sums) {
            if (sum != 2) {
                throw new IllegalStateException("1 + 1 is " + sum);
            }
        }
        System.out.println(seconds);
    }

    private static float[] onWeft(String id, float[] ones) {
        Device device = Device.open(id);
        FloatArray sums = FloatArray.allocate(device, N);
        StreamingKernels.add(
                device, dev.weft.Range.of(N), FloatArray.of(device, ones), FloatArray.of(device, ones), sums);
        return sums.toArray();
    }

    private static float[] onAparapi(String name, float[] ones) {
        Range range = AparapiPeer.named(name).createRange(N, N);
        float[] sums = new float[N];
        var kernel = new AparapiKernels.Add(ones, ones.clone(), sums);
        kernel.launch(range, 1);
        kernel.get(sums);
        return sums;
    }
}
