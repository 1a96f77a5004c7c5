package dev.weft.internal.foreign;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.weft.ArrayView;
import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LocalBytes;
import dev.weft.LongArray;
import dev.weft.ShortArray;
import dev.weft.StructArray;
import dev.weft.backend.BufferShape;
import dev.weft.internal.array.ApiAccess;
import dev.weft.internal.array.LayoutVisitor;
import dev.weft.internal.array.RecordLayout;
import dev.weft.internal.array.Region;
import dev.weft.internal.foreign.DataType.Member;
import dev.weft.internal.foreign.DataType.Scalar;
import dev.weft.internal.foreign.ForeignSignature.Parameter;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches one argument to its parameter. Drivers check a size at most, and take any buffer for any pointer. */
public final class ArgumentCheck {
    /** More than any driver passes to a kernel. */
    private static final int MAX_VALUE_BYTES = 1 << 16;

    private final String subject;
    private final Parameter parameter;
    private final DataType type;
    private final Object given;

    private ArgumentCheck(String subject, Parameter parameter, Object given) {
        this.subject = subject;
        this.parameter = parameter;
        this.type = parameter.type();
        this.given = given;
    }

    /** Returns each argument as a {@link DeviceArray}, as {@link LocalBytes}, or as the bytes of its value. */
    public static List<Object> checked(ForeignSignature kernel, @Nullable Object[] arguments) {
        List<Parameter> parameters = kernel.parameters();
        boolean hasOptional = !parameters.isEmpty() && parameters.getLast().passing() == Passing.OPTIONAL_LOCAL;
        int needed = parameters.size() - (hasOptional ? 1 : 0);
        if (arguments.length < needed || arguments.length > parameters.size()) {
            throw new IllegalArgumentException(kernel.name() + " takes " + needed + " arguments "
                    + parameters.stream()
                            .limit(needed)
                            .map(ArgumentCheck::declaration)
                            .collect(Collectors.joining(", ", "(", ")"))
                    + (hasOptional ? " and an optional LocalBytes" : "")
                    + ", but was given " + arguments.length + ".");
        }
        List<Object> checked = new ArrayList<>();
        for (int index = 0; index < parameters.size(); index++) {
            String subject = kernel.name() + ": the argument " + nameOf(kernel, index);
            Object given = index < arguments.length ? arguments[index] : new LocalBytes(0);
            if (given == null) {
                throw new NullPointerException(subject + " is null.");
            }
            checked.add(new ArgumentCheck(subject, parameters.get(index), given).check());
        }
        return checked;
    }

    /** A module need not keep the names. */
    public static String nameOf(ForeignSignature kernel, int index) {
        String name = kernel.parameters().get(index).name();
        return name.isEmpty() ? "at index " + index : name;
    }

    private static String declaration(Parameter parameter) {
        String type = parameter.type().name();
        String declared = switch (parameter.passing()) {
            case ARRAY, READ_ONLY_ARRAY -> type + " *";
            case LOCAL, OPTIONAL_LOCAL -> "local " + type + " *";
            case VALUE, ARRAY_OR_VALUE, UNSUPPORTED -> type + " ";
        };
        return (declared + parameter.name()).strip();
    }

    private Object check() {
        return switch (parameter.passing()) {
            case ARRAY, READ_ONLY_ARRAY -> array();
            case ARRAY_OR_VALUE -> given instanceof DeviceArray array ? aligned(array) : value();
            case LOCAL, OPTIONAL_LOCAL -> require(given instanceof LocalBytes, "LocalBytes");
            case VALUE -> value();
            case UNSUPPORTED -> throw refusal("something that Weft does not have");
        };
    }

    private Object array() {
        if (!(given instanceof DeviceArray array)) {
            throw refusal(
                    given instanceof ArrayView ? "an array, since it cannot know a view's strides" : "a DeviceArray");
        }
        requireElements(array);
        return aligned(array);
    }

    private Object aligned(DeviceArray array) {
        Region region = ApiAccess.get().region(array);
        BufferShape shape = region.allocation().shape();
        // A GPU may drop the low bits of an address that its compiler takes to be aligned.
        long start = region.length() == 0 ? 0 : region.offset() * shape.elementBytes();
        return require(
                start % type.alignment() == 0,
                "a slice that starts at a multiple of " + type.alignment() + " bytes, not at " + start);
    }

    private void requireElements(DeviceArray array) {
        // Compilers write void * as char *.
        if (!type.isKnown() || (type.isNumber() && type.scalar() == Scalar.CHAR)) {
            return;
        } else if (array instanceof StructArray<?> records) {
            requireRecord(ApiAccess.get().layout(records), "records ");
            return;
        }
        Scalar scalar = type.scalar();
        // Bytes serve for a struct that no record can describe.
        if (!(array instanceof ByteArray && (type.isStruct() || scalar == null))) {
            require(
                    scalar != null && holds(array, scalar),
                    scalar == null
                            ? "a StructArray of records of " + type.bytes() + " bytes, or their bytes in a ByteArray"
                            : "an array of " + scalar);
        }
    }

    /** OpenCL C has no bfloat16, and often no arithmetic on half, so it takes either as the bits in a short. */
    private static boolean holds(DeviceArray array, Scalar scalar) {
        return switch (scalar) {
            case CHAR -> array instanceof ByteArray;
            case SHORT -> array instanceof ShortArray || array instanceof HalfArray || array instanceof BFloat16Array;
            case INT -> array instanceof IntArray;
            case LONG -> array instanceof LongArray;
            case HALF -> array instanceof HalfArray;
            case FLOAT -> array instanceof FloatArray;
            case DOUBLE -> array instanceof DoubleArray;
        };
    }

    private void requireRecord(RecordLayout record, String noun) {
        RecordTypes.mismatch(record, type).ifPresent(wanted -> {
            throw refusal(noun + wanted);
        });
    }

    private byte[] value() {
        if (given instanceof Record record && !(given instanceof LocalBytes)) {
            RecordLayout layout = RecordLayout.of(record.getClass());
            requireRecord(layout, "a record ");
            byte[] bytes = new byte[layout.bytes()];
            layout.write(MemorySegment.ofArray(bytes), 0, record);
            return bytes;
        }
        if (given instanceof byte[] bytes) {
            require(
                    type.bytes() == 0
                            ? bytes.length > 0 && bytes.length <= MAX_VALUE_BYTES
                            : bytes.length == type.bytes(),
                    (type.bytes() == 0 ? "from 1 to " + MAX_VALUE_BYTES : type.bytes()) + " bytes, not "
                            + bytes.length);
            return bytes.clone();
        }
        Scalar scalar = !type.isKnown() || type.isRaw() ? ownType() : type.isNumber() ? type.scalar() : null;
        if (type.isRaw()) {
            require(scalar != null && scalar.bytes == type.bytes(), "a number, a record or a byte[] of that size");
        }
        if (scalar == null || scalar == Scalar.HALF) {
            throw refusal("a record, or a byte[] of its value");
        }
        long bits = switch (scalar) {
            case FLOAT -> Float.floatToRawIntBits((Float) require(given instanceof Float, "a Float, such as 2f"));
            case DOUBLE ->
                Double.doubleToRawLongBits(
                        ((Number) require(given instanceof Double || given instanceof Float, "a Double, such as 2.0"))
                                .doubleValue());
            default -> integer(scalar.bytes * Byte.SIZE);
        };
        return Arrays.copyOf(
                ByteBuffer.allocate(Long.BYTES)
                        .order(LITTLE_ENDIAN)
                        .putLong(bits)
                        .array(),
                scalar.bytes);
    }

    /** For a type of which the compiler told only the name or the size. */
    private @Nullable Scalar ownType() {
        return switch (given) {
            case Byte _ -> Scalar.CHAR;
            case Short _ -> Scalar.SHORT;
            case Integer _ -> Scalar.INT;
            case Long _ -> Scalar.LONG;
            case Float _ -> Scalar.FLOAT;
            case Double _ -> Scalar.DOUBLE;
            default -> null;
        };
    }

    /** Any integer that fits, signed or unsigned: SPIR-V does not say which the kernel means. */
    private long integer(int bits) {
        require(
                given instanceof Byte || given instanceof Short || given instanceof Integer || given instanceof Long,
                "an integer");
        long value = ((Number) given).longValue();
        require(
                bits == Long.SIZE || (value >= -(1L << (bits - 1)) && value < 1L << bits),
                "one that fits " + bits + " bits");
        return value;
    }

    private Object require(boolean fits, String wanted) {
        if (!fits) {
            throw refusal(wanted);
        }
        return given;
    }

    private IllegalArgumentException refusal(String wanted) {
        String what = given.getClass().getSimpleName() + (given instanceof Number ? " " + given : "");
        return new IllegalArgumentException(
                subject + " (" + what + ") does not fit " + declaration(parameter) + ", which takes "
                        + (parameter.passing() == Passing.ARRAY_OR_VALUE && !(given instanceof DeviceArray)
                                ? "a DeviceArray, or "
                                : "")
                        + wanted + ".");
    }

    /** Compares a record that a {@code StructArray} can hold with a type of OpenCL C. */
    private static final class RecordTypes implements LayoutVisitor<DataType> {
        private static final Map<Class<?>, Scalar> PRIMITIVES = Map.of(
                boolean.class, Scalar.CHAR,
                byte.class, Scalar.CHAR,
                short.class, Scalar.SHORT,
                char.class, Scalar.SHORT,
                int.class, Scalar.INT,
                long.class, Scalar.LONG,
                float.class, Scalar.FLOAT,
                double.class, Scalar.DOUBLE);

        private static final Map<RecordLayout, DataType> TYPES = Collections.synchronizedMap(new WeakHashMap<>());

        @Override
        public DataType number(Class<?> primitive) {
            return Objects.requireNonNull(PRIMITIVES.get(primitive)).type();
        }

        /** A record with no components takes no room. */
        @Override
        public DataType struct(List<DataType> members) {
            return DataType.struct(
                    "record", members.stream().filter(DataType::isKnown).toList(), false);
        }

        @Override
        public DataType array(DataType element, int length) {
            return element.array(length);
        }

        /** What a record would need and lacks, as in "a record of 8 bytes, not 16". It may have components in padding. */
        static Optional<String> mismatch(RecordLayout record, DataType wanted) {
            DataType given = TYPES.computeIfAbsent(record, _ -> record.accept(new RecordTypes()));
            if (!wanted.isKnown()) {
                return Optional.empty();
            } else if (given.bytes() != wanted.bytes()) {
                return Optional.of("of " + wanted.bytes() + " bytes, not " + given.bytes());
            }
            int next = 0;
            for (Member member : wanted.members()) {
                while (next < given.members().size()
                        && given.members().get(next).offset() < member.offset()) {
                    next++;
                }
                // Java has no half, so a short holds its bits.
                Scalar scalar = member.scalar() == Scalar.HALF ? Scalar.SHORT : member.scalar();
                if (next == given.members().size()
                        || !given.members().get(next).equals(new Member(member.offset(), scalar))) {
                    return Optional.of("with a component of type " + (scalar == Scalar.CHAR ? "byte" : scalar)
                            + " at byte " + member.offset());
                }
            }
            // Where the members are not known, a struct that is not packed is still aligned as its widest one is.
            return wanted.members().isEmpty() && wanted.alignment() > 1 && wanted.alignment() < given.alignment()
                    ? Optional.of("with no component wider than " + wanted.alignment() + " bytes")
                    : Optional.empty();
        }
    }
}
