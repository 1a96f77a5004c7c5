package dev.weft.processor.store;

import dev.weft.processor.model.Position;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the model's records as words, and reads them back. Components are in order, with no names. A sealed type
 * starts with its record's name, a list with its length, and a string with a quote; {@code ~} is null.
 */
final class Tokens {
    private Tokens() {}

    /** With {@code positions} false the words describe what code does, wherever it stands. */
    static String write(Record value, boolean positions) {
        StringJoiner words = new StringJoiner(" ");
        write(value, positions, words);
        return words.toString();
    }

    private static void write(@Nullable Object value, boolean positions, StringJoiner words) {
        switch (value) {
            case null -> words.add("~");
            case Position _ when !positions -> {}
            case String text -> words.add("'" + java.net.URLEncoder.encode(text, StandardCharsets.UTF_8));
            case List<?> list -> {
                words.add(Integer.toString(list.size()));
                list.forEach(item -> write(item, positions, words));
            }
            case Record record -> {
                if (Stream.of(record.getClass().getInterfaces()).anyMatch(Class::isSealed)) {
                    words.add(record.getClass().getSimpleName());
                }
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    write(reflect(() -> component.getAccessor().invoke(record)), positions, words);
                }
            }
            default -> words.add(value.toString());
        }
    }

    static <R extends Record> R read(Class<R> type, String text) {
        return type.cast(Objects.requireNonNull(
                read(type, new ArrayDeque<>(List.of(text.strip().split(" "))))));
    }

    private static @Nullable Object read(java.lang.reflect.Type type, Deque<String> words) {
        if (words.getFirst().equals("~")) {
            words.removeFirst();
            return null;
        }
        if (type instanceof ParameterizedType list) {
            return IntStream.range(0, Integer.parseInt(words.removeFirst()))
                    .mapToObj(_ -> read(list.getActualTypeArguments()[0], words))
                    .toList();
        }
        Class<?> kind = (Class<?>) type;
        if (kind.isRecord()) {
            if (Stream.of(kind.getInterfaces()).anyMatch(Class::isSealed)) {
                words.removeFirst();
            }
            return readRecord(kind, words);
        }
        String word = words.removeFirst();
        if (kind.isEnum()) {
            return named(kind.getEnumConstants(), Object::toString, word);
        }
        if (kind.isSealed()) {
            return readRecord(named(kind.getPermittedSubclasses(), Class::getSimpleName, word), words);
        }
        return switch (kind.getSimpleName()) {
            case "int" -> Integer.valueOf(word);
            case "long" -> Long.valueOf(word);
            case "boolean" -> Boolean.valueOf(word);
            default -> java.net.URLDecoder.decode(word.substring(1), StandardCharsets.UTF_8);
        };
    }

    private static Object readRecord(Class<?> kind, Deque<String> words) {
        RecordComponent[] components = kind.getRecordComponents();
        Class<?>[] types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(components[i].getGenericType(), words);
        }
        return Objects.requireNonNull(
                reflect(() -> kind.getDeclaredConstructor(types).newInstance(values)));
    }

    private static <T> T named(T[] candidates, Function<T, String> name, String word) {
        return Stream.of(candidates)
                .filter(candidate -> name.apply(candidate).equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown word " + word));
    }

    private interface Reflection {
        @Nullable
        Object run() throws ReflectiveOperationException;
    }

    private static @Nullable Object reflect(Reflection action) {
        try {
            return action.run();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
