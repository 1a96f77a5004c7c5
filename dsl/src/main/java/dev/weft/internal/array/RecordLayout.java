package dev.weft.internal.array;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.Length;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a record is stored in a {@code StructArray}: as a C struct. */
public final class RecordLayout implements Stored {
    private static final Map<Class<?>, ValueLayout> PRIMITIVES = Map.of(
            boolean.class, ValueLayout.JAVA_BOOLEAN,
            byte.class, ValueLayout.JAVA_BYTE,
            short.class, ValueLayout.JAVA_SHORT_UNALIGNED,
            char.class, ValueLayout.JAVA_CHAR_UNALIGNED,
            int.class, ValueLayout.JAVA_INT_UNALIGNED,
            long.class, ValueLayout.JAVA_LONG_UNALIGNED,
            float.class, ValueLayout.JAVA_FLOAT_UNALIGNED,
            double.class, ValueLayout.JAVA_DOUBLE_UNALIGNED);

    /** Type arguments can grow without end, as in {@code record R<T>(R<R<T>> next)}. */
    private static final int DEEPEST = 64;

    private static final ClassValue<RecordLayout> LAYOUTS = new ClassValue<>() {
        @Override
        protected RecordLayout computeValue(Class<?> type) {
            return whole(ExactType.of(type), null);
        }
    };

    private final ExactType exact;
    private final Constructor<?> constructor;
    private final List<Component> components = new ArrayList<>();
    private final int alignment;
    private final int bytes;

    /** The example, if there is one, gives the class of each component that its declaration leaves open. */
    private RecordLayout(ExactType exact, List<ExactType> enclosing, @Nullable Object example) {
        this.exact = exact;
        Class<?> type = exact.raw();
        if (!type.isRecord() || enclosing.contains(exact) || enclosing.size() > DEEPEST) {
            throw new IllegalArgumentException("A StructArray cannot hold " + type.getName() + ", which "
                    + (type.isRecord() ? "contains itself" : "is not a record"));
        }
        List<ExactType> path = new ArrayList<>(enclosing);
        path.add(exact);
        RecordComponent[] declared = type.getRecordComponents();
        int end = 0;
        int largest = 1;
        try {
            for (RecordComponent component : declared) {
                Field field = accessible(type.getDeclaredField(component.getName()), type);
                Length length = field.getAnnotation(Length.class);
                List<Integer> lengths = length == null
                        ? List.of()
                        : Arrays.stream(length.value()).boxed().toList();
                if (lengths.stream().anyMatch(each -> each <= 0)
                        || (length != null
                                && !exact.resolve(field.getGenericType()).raw().isArray())) {
                    throw new IllegalArgumentException(
                            "@Length takes a positive length for each dimension of an array, which " + field
                                    + " lacks");
                }
                Stored stored;
                try {
                    stored = storageOf(component.getName(), exact.resolve(field.getGenericType()), lengths, path);
                } catch (IllegalArgumentException open) {
                    Object shown = example == null ? null : field.get(example);
                    if (shown == null) {
                        throw open;
                    }
                    stored = storageLike(component.getName(), shown, path);
                }
                int offset = roundUp(end, stored.alignment());
                components.add(new Component(field, stored, offset));
                end = offset + stored.bytes();
                largest = Math.max(largest, stored.alignment());
            }
            Class<?>[] types =
                    Arrays.stream(declared).map(RecordComponent::getType).toArray(Class<?>[]::new);
            constructor = accessible(type.getDeclaredConstructor(types), type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName() + " is not a well-formed record", e);
        }
        alignment = largest;
        bytes = roundUp(end, largest);
    }

    /** Of a record's class, or of a generic one with its arguments. */
    public static RecordLayout of(Type type) {
        return type instanceof Class<?> plain ? LAYOUTS.get(plain) : whole(ExactType.of(type), null);
    }

    /** Of a record that has one type parameter. */
    public static RecordLayout of(Class<?> generic, Class<?> argument) {
        return whole(new ExactType(generic, List.of(ExactType.of(argument))), null);
    }

    /** Of a record whose type arguments are the classes of this one's components. */
    static RecordLayout like(Record example) {
        return whole(ExactType.of(example.getClass()), example);
    }

    private static Stored storageLike(String name, Object example, List<ExactType> path) {
        Class<?> type = example instanceof Enum<?> constant ? constant.getDeclaringClass() : example.getClass();
        return type.isRecord()
                ? new RecordLayout(ExactType.of(type), List.of(), example)
                : storageOf(name, ExactType.of(type), List.of(), path);
    }

    private static RecordLayout whole(ExactType type, @Nullable Object example) {
        RecordLayout layout = new RecordLayout(type, List.of(), example);
        if (layout.bytes == 0) {
            throw new IllegalArgumentException(
                    "A StructArray cannot hold " + type.raw().getName() + ", which has no data");
        }
        return layout;
    }

    /** An array has a length for each of its dimensions. */
    static Stored storageOf(String name, ExactType exact, List<Integer> lengths, List<ExactType> path) {
        Class<?> type = exact.raw();
        ValueLayout primitive =
                PRIMITIVES.get(MethodType.methodType(type).unwrap().returnType());
        if (primitive != null) {
            return new Primitive(primitive.varHandle(), (int) primitive.byteSize());
        } else if (type.isEnum()) {
            return new Ordinal(List.of(type.getEnumConstants()));
        } else if (type.isRecord()) {
            return new RecordLayout(exact, path, null);
        } else if (type.isInterface() && type.isSealed()) {
            return new SealedLayout(exact.cases(), each -> storageOf(name, each, List.of(), path));
        } else if (type.isArray() && !lengths.isEmpty()) {
            Stored element = storageOf(name, exact.arguments().getFirst(), lengths.subList(1, lengths.size()), path);
            return new ArrayLayout(name, type.componentType(), element, lengths.getFirst());
        }
        throw new IllegalArgumentException("A StructArray cannot hold "
                + path.getLast().raw().getName() + ": its component " + name + " is a " + type.getSimpleName()
                + ", not a primitive, an enum, a record, a sealed interface of those, or an array with @Length");
    }

    public Class<?> type() {
        return exact.raw();
    }

    /** Of a record that has one type parameter. */
    public Class<?> typeArgument() {
        return exact.arguments().getFirst().raw();
    }

    private static <T extends AccessibleObject> T accessible(T member, Class<?> type) {
        if (!member.trySetAccessible()) {
            throw new IllegalArgumentException("A StructArray cannot reach " + type.getName() + ". Add 'opens "
                    + type.getPackageName() + " to dev.weft;' to " + type.getModule());
        }
        return member;
    }

    static int roundUp(int size, int alignment) {
        return Math.ceilDiv(size, alignment) * alignment;
    }

    @Override
    public int bytes() {
        return bytes;
    }

    @Override
    public int alignment() {
        return alignment;
    }

    @Override
    public <T> T accept(LayoutVisitor<T> visitor) {
        return visitor.struct(components.stream()
                .map(component -> component.stored.accept(visitor))
                .toList());
    }

    @Override
    public Object read(MemorySegment memory, long offset) {
        Object[] values = new Object[components.size()];
        for (int index = 0; index < values.length; index++) {
            Component component = components.get(index);
            values[index] = component.stored.read(memory, offset + component.offset);
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            // A canonical constructor can declare no checked exception.
            if (e.getCause() instanceof Error failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot call " + constructor, e);
        }
    }

    @Override
    public void write(MemorySegment memory, long offset, Object value) {
        Objects.requireNonNull(value, "A StructArray holds values, never null");
        memory.asSlice(offset, bytes).fill((byte) 0); // So that padding is the same on every device.
        for (Component component : components) {
            component.stored.write(memory, offset + component.offset, component.valueIn(value));
        }
    }

    @Override
    public void reverseBytes(MemorySegment memory, long offset) {
        for (Component component : components) {
            component.stored.reverseBytes(memory, offset + component.offset);
        }
    }

    /** Reads the field, since an accessor may be overridden to return something else. */
    private record Component(Field field, Stored stored, int offset) {
        Object valueIn(Object owner) {
            try {
                return Objects.requireNonNull(
                        field.get(owner), () -> "A StructArray holds values, but " + field.getName() + " is null");
            } catch (IllegalAccessException e) {
                throw new LinkageError("Cannot read " + field, e);
            }
        }
    }

    private record Primitive(VarHandle handle, int bytes) implements Stored {
        @Override
        public <T> T accept(LayoutVisitor<T> visitor) {
            return visitor.number(handle.varType());
        }

        @Override
        public Object read(MemorySegment memory, long offset) {
            return handle.get(memory, offset);
        }

        @Override
        public void write(MemorySegment memory, long offset, Object value) {
            handle.set(memory, offset, value);
        }
    }

    private record Ordinal(List<Object> constants) implements Stored {
        @Override
        public <T> T accept(LayoutVisitor<T> visitor) {
            return visitor.number(int.class);
        }

        @Override
        public int bytes() {
            return Integer.BYTES;
        }

        @Override
        public Object read(MemorySegment memory, long offset) {
            return constants.get(memory.get(JAVA_INT_UNALIGNED, offset));
        }

        @Override
        public void write(MemorySegment memory, long offset, Object value) {
            memory.set(JAVA_INT_UNALIGNED, offset, constants.indexOf(value));
        }
    }
}
