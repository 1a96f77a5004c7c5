package dev.weft.examples.llama;

import dev.weft.BF16;
import dev.weft.Device;
import dev.weft.F32;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Continues a text with the likeliest token each time, and prints it as it comes. */
final class Story {
    private Story() {}

    public static void main(String[] args) {
        boolean narrow = args.length > 0 && args[0].equals("--bfloat16");
        List<String> rest = List.of(args).subList(narrow ? 1 : 0, args.length);
        if (rest.size() < 2) {
            System.err.println("Arguments: [--bfloat16] <checkpoint> <tokenizer> [<word of the prompt>...]");
            System.exit(2);
        }
        try (Device device = Device.open()) {
            Checkpoint checkpoint = Checkpoint.read(Path.of(rest.get(0)));
            Tokenizer tokenizer =
                    Tokenizer.read(Path.of(rest.get(1)), checkpoint.shape().vocabulary());
            try (Llama<?> llama = narrow
                    ? new Llama<>(device, BF16.of(0), checkpoint)
                    : new Llama<>(device, new F32(0), checkpoint)) {
                tell(llama, tokenizer, String.join(" ", rest.subList(2, rest.size())), System.out);
            }
            System.out.println();
        } catch (IOException | IllegalArgumentException e) {
            System.err.println(e);
            System.exit(1);
        }
    }

    static void tell(Llama<?> llama, Tokenizer tokenizer, String prompt, PrintStream out) {
        int[] start = tokenizer.encode(prompt);
        IntStream rest = llama.generate(start).takeWhile(token -> !Tokenizer.isBoundary(token));
        int[] previous = {start[0]};
        IntStream.concat(IntStream.of(start).skip(1), rest).forEachOrdered(token -> {
            out.writeBytes(tokenizer.decode(previous[0], token));
            out.flush();
            previous[0] = token;
        });
    }
}
