package dev.weft.examples.llama;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns text into tokens and back, by byte-pair encoding. Its file is llama2.c's: the length of the longest piece, and
 * then each token's score, length and bytes.
 */
public final class Tokenizer {
    private static final int UNKNOWN = 0;
    private static final int BEGIN = 1;
    private static final int END = 2;

    /** {@code bytes} has a char for each byte, since a piece need not be whole UTF-8. */
    private record Piece(int token, String bytes, float score) {}

    private final List<Piece> pieces = new ArrayList<>();
    private final Map<String, Piece> words = new HashMap<>();

    /** The tokens, written like {@code <0x0A>}, that spell out what no other has. */
    private final Map<Integer, Integer> singleBytes = new HashMap<>();

    private Tokenizer() {}

    /**
     * Reads the tokenizer of a model with so many tokens.
     *
     * @throws IOException if the file cannot be read or is no such tokenizer, with the reason
     */
    public static Tokenizer read(Path path, int vocabulary) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
        String refusal = path + " is no llama2.c tokenizer of " + vocabulary + " tokens: ";
        if (vocabulary <= END) {
            throw new IOException(refusal + "the first three are reserved");
        }
        var tokenizer = new Tokenizer();
        try {
            int longest = file.getInt();
            for (int token = 0; token < vocabulary; token++) {
                float score = file.getFloat();
                int length = file.getInt();
                if (length < 0 || length > Math.min(longest, file.remaining())) {
                    throw new IOException(refusal + "token " + token + " cannot have " + length + " bytes");
                }
                byte[] bytes = new byte[length];
                file.get(bytes);
                tokenizer.add(new String(bytes, StandardCharsets.ISO_8859_1), score);
            }
        } catch (BufferUnderflowException e) {
            throw new IOException(refusal + "it ends after " + tokenizer.pieces.size(), e);
        }
        if (file.hasRemaining()) {
            throw new IOException(refusal + file.remaining() + " bytes follow them");
        }
        return tokenizer;
    }

    private void add(String bytes, float score) {
        int token = pieces.size();
        if (token <= END) {
            pieces.add(new Piece(token, "", score));
        } else if (bytes.matches("<0x\\p{XDigit}{2}>")) {
            int value = Integer.parseInt(bytes, 3, 5, 16);
            singleBytes.put(value, token);
            pieces.add(new Piece(token, Character.toString(value), score));
        } else {
            pieces.add(new Piece(token, bytes, score));
            words.putIfAbsent(bytes, pieces.getLast());
        }
    }

    /** The tokens of the start of a text. Its first word gets a space before it, as all others have. */
    public int[] encode(String text) {
        List<Integer> tokens = new ArrayList<>(List.of(BEGIN));
        (text.isEmpty() ? "" : " " + text).codePoints().forEach(character -> {
            byte[] utf8 = Character.toString(character).getBytes(StandardCharsets.UTF_8);
            String bytes = new String(utf8, StandardCharsets.ISO_8859_1);
            Piece piece = words.get(bytes);
            if (piece != null) {
                tokens.add(piece.token());
            } else {
                bytes.chars().forEach(value -> tokens.add(singleBytes.getOrDefault(value, UNKNOWN)));
            }
        });
        boolean merged = true;
        while (merged) {
            merged = mergeBestPair(tokens);
        }
        return tokens.stream().mapToInt(Integer::intValue).toArray();
    }

    private boolean mergeBestPair(List<Integer> tokens) {
        Piece best = null;
        int at = 0;
        for (int i = 0; i + 1 < tokens.size(); i++) {
            Piece left = pieces.get(tokens.get(i));
            Piece right = pieces.get(tokens.get(i + 1));
            Piece joined = isWord(left) && isWord(right) ? words.get(left.bytes() + right.bytes()) : null;
            if (joined != null && (best == null || joined.score() > best.score())) {
                best = joined;
                at = i;
            }
        }
        if (best != null) {
            tokens.set(at, best.token());
            tokens.remove(/* index */ at + 1);
        }
        return best != null;
    }

    private boolean isWord(Piece piece) {
        return piece.equals(words.get(piece.bytes()));
    }

    /** A token's part of the text, in UTF-8. A character may be spread over several tokens. */
    public byte[] decode(int previous, int token) {
        String bytes = pieces.get(token).bytes();
        int start = previous == BEGIN && bytes.startsWith(" ") ? 1 : 0;
        return bytes.substring(start).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Whether a token ends the text, or begins another. */
    public static boolean isBoundary(int token) {
        return token == BEGIN || token == END;
    }
}
