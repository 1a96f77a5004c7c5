package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A flat array, compared by identity. Slices and views of it exist only as index arithmetic. */
public final class Memory {
    /** Where it lives. */
    public enum Space {
        GLOBAL,
        LOCAL,
        /** Local memory through which the library hands a group one value: all items read the same. */
        AGREED,
        PRIVATE,
        CONSTANT;

        public boolean isLocal() {
            return this == LOCAL || this == AGREED;
        }
    }

    private final Space space;
    private final @Nullable Primitive element;
    private final int elementBytes;
    private final Expr length;
    private final List<Expr.Constant> contents;
    private @Nullable String name;
    private @Nullable Origin declaration;

    /**
     * @param name null until a variable holds it
     * @param element null for records, whose fields are accessed each as its own type
     * @param contents a table's elements, or its bytes if they are records
     */
    public Memory(
            @Nullable String name,
            Space space,
            @Nullable Primitive element,
            int elementBytes,
            Expr length,
            List<Expr.Constant> contents) {
        this.name = name;
        this.space = space;
        this.element = element;
        this.elementBytes = elementBytes;
        this.length = length;
        this.contents = contents;
    }

    /** An array of numbers that the compiler has made up. */
    public static Memory of(String name, Space space, Primitive element, Expr length) {
        return new Memory(name, space, element, element.bytes(), length, List.of());
    }

    public String name() {
        return name == null ? "array" : name;
    }

    public void nameIfUnnamed(String variable) {
        name = name == null ? variable : name;
    }

    /** Where it was created. Parameters were not. */
    public Origin declaration() {
        return Objects.requireNonNull(declaration);
    }

    public void declareAt(Origin origin) {
        declaration = origin;
    }

    public Space space() {
        return space;
    }

    public boolean isGlobal() {
        return space == Space.GLOBAL;
    }

    public boolean holdsRecords() {
        return element == null;
    }

    /** The type that it is declared as an array of. */
    public Primitive unit() {
        return element == null ? Primitive.BYTE : element;
    }

    public int unitsPerElement() {
        return elementBytes / unit().bytes();
    }

    public int elementBytes() {
        return elementBytes;
    }

    /** In elements, as a {@code long}. For a local array sized at launch, in terms of the launch alone. */
    public Expr length() {
        return length;
    }

    public boolean hasFixedLength() {
        return length instanceof Expr.Constant;
    }

    public long fixedLength() {
        return ((Expr.Constant) length).bits();
    }

    /** To declare it with. A local array has whole 32-bit words, since an atomic on 16 bits replaces the word around them. */
    public long declaredUnits() {
        long units = Math.max(1, fixedLength() * unitsPerElement());
        int perWord = space == Space.LOCAL ? Math.max(1, Integer.BYTES / unit().bytes()) : 1;
        return Math.ceilDiv(units, perWord) * perWord;
    }

    public List<Expr.Constant> contents() {
        return contents;
    }
}
