package dev.weft.benchmarks;

import dev.weft.DeviceInfo;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** PyTorch, in a child process that runs one batch at a time. Arrays pass through a file that both processes map. */
final class TorchPeer implements Peer {
    private static final List<String> SCRIPTS =
            List.of("torch_peer.py", "torch_llama.py", "torch_ocean.py", "torch_tiles.py", "triton_twins.py");

    private final boolean onGpu;
    private final ScratchFolder folder;
    private final Process python;
    private final PrintWriter commands;
    private final BufferedReader answers;

    TorchPeer(DeviceInfo device) {
        onGpu = device.isGpu();
        try {
            folder = new ScratchFolder();
            for (String script : SCRIPTS) {
                Files.writeString(folder.resolve(script), Resources.text(script));
            }
            python = new ProcessBuilder(
                            "python3", "-u", folder.resolve(SCRIPTS.getFirst()).toString(), onGpu ? "cuda" : "cpu")
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        commands = new PrintWriter(python.outputWriter(StandardCharsets.UTF_8), true);
        answers = python.inputReader(StandardCharsets.UTF_8);
    }

    @Override
    public List<Contender> enter(Problem problem) {
        return switch (problem) {
            case Streaming p -> {
                upload(p.b, p.c);
                yield List.of(contender("PyTorch", p.n, Options.spell(p.operation) + " " + Streaming.FACTOR));
            }
            case AxisSums p -> {
                upload(p.values);
                yield List.of(contender("PyTorch", p.side, "sums " + p.side + " " + p.axis));
            }
            case MatrixProduct(Matmul p) -> {
                upload(p.a, p.b);
                yield library("cuBLAS", p.n * p.n, "product " + p.n);
            }
            case ShapedProduct p -> {
                upload(p.a, p.b);
                yield library("cuBLAS", p.m * p.n, "product " + p.k);
            }
            case MatrixTimesVector p -> {
                upload(p.matrix, p.x);
                yield library("cuBLAS", p.x.length, "matvec");
            }
            case FourierTransform p -> {
                upload(p.values);
                yield library("cuFFT", p.values.length, "fft " + p.lengths.length + " " + p.lengths[0]);
            }
            case SmallCall p -> {
                upload(p.values);
                yield List.of(contender("PyTorch", p.outputLength(), "waited-" + Options.spell(p.operation)));
            }
            case OceanStep p -> {
                upload(p.noise);
                String job = Stream.of(
                                "ocean",
                                p.side,
                                p.wide ? 64 : 32,
                                OceanStep.LENGTH,
                                OceanStep.VISCOSITY,
                                OceanStep.WIND,
                                p.dt)
                        .map(String::valueOf)
                        .collect(Collectors.joining(" "));
                yield eagerAndCompiled("PyTorch", p.noise.length, job);
            }
            case LlamaRun p -> {
                upload(Element.toFloats(IntStream.of(p.text).asDoubleStream().toArray()));
                ask("map " + p.file());
                String name = onGpu ? "PyTorch in a CUDA graph" : "PyTorch";
                yield eagerAndCompiled(name, p.shape.vocabulary(), p.decodes ? "decoding" : "prompt");
            }
            case TileProduct p -> linear(p.layer());
            case ModelProduct p -> linear(p.layer());
            case FusedLayer p -> {
                Layer layer = p.layer();
                upload(layer.x(), layer.weights(), p.bias());
                yield List.of(contender(
                                "PyTorch's linear, then gelu",
                                layer.tokens() * layer.outputs(),
                                "linear-gelu " + p.byTanh())
                        .loosely());
            }
            case FourBitProduct p -> {
                Layer layer = p.layer();
                byte[] packed = p.packed();
                upload(
                        layer.x(),
                        Element.toFloats(IntStream.range(0, packed.length)
                                .mapToDouble(i -> packed[i])
                                .toArray()),
                        p.scales());
                yield ifAvailable("Triton", layer.tokens() * layer.outputs(), "four-bit " + layer.inputs());
            }
            case NearestCentre p -> {
                upload(p.points(), p.centres(), p.norms());
                yield ifAvailable("Triton", p.pointCount(), "nearest");
            }
            case WindowAttention p -> attention(p);
            default -> List.of();
        };
    }

    private List<Contender> linear(Layer layer) {
        upload(layer.x(), layer.weights());
        return library("cuBLAS", layer.tokens() * layer.outputs(), "linear " + layer.inputs());
    }

    private List<Contender> attention(WindowAttention p) {
        upload(p.queries(), p.keys(), p.values());
        String shape = " " + p.batch() + " " + p.heads() + " " + p.length();
        if (p.slides()) {
            return ifAvailable("Triton", p.elements(), "window" + shape + " " + p.window());
        }
        String flash = onGpu ? "FlashAttention-2, through PyTorch" : "PyTorch";
        return Stream.concat(
                        ifAvailable(flash, p.elements(), "flash" + shape).stream(),
                        onGpu
                                ? ifAvailable("cuDNN, through PyTorch", p.elements(), "cudnn" + shape).stream()
                                : Stream.empty())
                .toList();
    }

    /** For what an installation may lack. The script then says why, and the race goes on. */
    private List<Contender> ifAvailable(String name, int outputLength, String job) {
        String id = ask("attempt " + job);
        return id.equals("failed")
                ? List.of()
                : List.of(prepared(name, outputLength, id).loosely());
    }

    private List<Contender> library(String onNvidia, int outputLength, String job) {
        return List.of(contender(onGpu ? onNvidia + ", through PyTorch" : "PyTorch", outputLength, job)
                .loosely());
    }

    /** {@code torch.compile} needs tools that a machine may lack. The script then says why, and the race goes on. */
    private List<Contender> eagerAndCompiled(String name, int outputLength, String job) {
        Contender eager = contender(name, outputLength, job).loosely();
        String id = ask("compile " + job);
        return id.equals("failed")
                ? List.of(eager)
                : List.of(eager, prepared(name + ", compiled", outputLength, id).loosely());
    }

    /** {@code job} is a name in the script's {@code JOBS}, and its numbers. */
    private Contender contender(String name, int outputLength, String job) {
        return prepared(name, outputLength, ask("prepare " + job));
    }

    private Contender prepared(String name, int outputLength, String id) {
        var output = new Output(() -> ask("clear " + id), () -> {
            MemorySegment shared = share(outputLength);
            ask("download " + id);
            return shared;
        });
        return new Contender(
                name, false, launches -> Double.parseDouble(ask("time " + id + " " + launches)), List.of(output));
    }

    private void upload(float[]... inputs) {
        for (float[] input : inputs) {
            share(input.length).copyFrom(MemorySegment.ofArray(input));
            ask("upload input");
        }
    }

    private MemorySegment share(int floats) {
        Path file = folder.resolve(floats + ".floats");
        try (var channel =
                FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment shared =
                    channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) Float.BYTES * floats, Arena.ofAuto());
            ask("share " + file);
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String ask(String command) {
        commands.println(command);
        return answers.lines()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Python ended without answering: " + command));
    }

    @Override
    public void release() {
        ask("release all");
    }

    @Override
    public void close() {
        commands.close();
        python.onExit().join();
        folder.close();
    }
}
