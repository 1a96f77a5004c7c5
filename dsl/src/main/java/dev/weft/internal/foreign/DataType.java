package dev.weft.internal.foreign;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A type of OpenCL C, as far as it is known.
 *
 * @param name for messages
 * @param bytes 0 if unknown
 * @param alignment 1 if unknown
 * @param scalar the type of all the numbers in it, if they are known to have just one
 * @param members the numbers in it, by offset. Those that are not known are left out.
 */
public record DataType(
        String name, long bytes, long alignment, @Nullable Scalar scalar, boolean isStruct, List<Member> members) {
    /** No record has so many components, and an array may have billions of elements. */
    private static final int MAX_MEMBERS = 4096;

    /** Without a sign, which SPIR-V does not keep. */
    public enum Scalar {
        CHAR(1),
        SHORT(2),
        INT(4),
        LONG(8),
        HALF(2),
        FLOAT(4),
        DOUBLE(8);

        public final int bytes;

        Scalar(int bytes) {
            this.bytes = bytes;
        }

        public DataType type() {
            return new DataType(toString(), bytes, bytes, this, false, List.of(new Member(0, this)));
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Member(long offset, Scalar scalar) {}

    public static DataType unknown(String name) {
        return new DataType(name, 0, 1, null, false, List.of());
    }

    /** So many bytes, of which nothing else is known. */
    public static DataType raw(long bytes) {
        return new DataType("byte[" + bytes + "]", bytes, 1, null, false, List.of());
    }

    /** A struct or union whose members are not known. */
    public static DataType opaqueStruct(String name, long bytes, long alignment) {
        return new DataType(name, bytes, alignment, null, true, List.of());
    }

    public static DataType struct(String name, List<DataType> fields, boolean isPacked) {
        long end = 0;
        long widest = 1;
        List<Member> members = new ArrayList<>();
        for (DataType field : fields) {
            if (!field.isKnown()) {
                return unknown(name);
            }
            long alignment = isPacked ? 1 : field.alignment;
            long offset = Math.ceilDiv(end, alignment) * alignment;
            field.addMembers(offset, members);
            end = offset + field.bytes;
            widest = Math.max(widest, alignment);
        }
        boolean isUniform = fields.stream().map(DataType::scalar).distinct().count() == 1;
        Scalar scalar = isUniform ? fields.getFirst().scalar : null;
        return new DataType(name, Math.ceilDiv(end, widest) * widest, widest, scalar, true, List.copyOf(members));
    }

    /** A vector of three takes the room of four. */
    public DataType vector(int lanes) {
        long room = bytes * (lanes == 3 ? 4 : lanes);
        return new DataType(name + lanes, room, Math.max(1, room), scalar, false, repeated(lanes));
    }

    /** An array of {@code char} has no members, since compilers write padding as one. */
    public DataType array(long length) {
        List<Member> members = isNumber() && scalar == Scalar.CHAR ? List.of() : repeated(length);
        return new DataType(name + "[" + length + "]", bytes * length, alignment, scalar, false, members);
    }

    public DataType named(String other) {
        return new DataType(other, bytes, alignment, scalar, isStruct, members);
    }

    public DataType alignedTo(long other) {
        return new DataType(name, bytes, other, scalar, isStruct, members);
    }

    public boolean isKnown() {
        return bytes > 0;
    }

    boolean isRaw() {
        return equals(raw(bytes));
    }

    public boolean isNumber() {
        return scalar != null && scalar.bytes == bytes && !isStruct;
    }

    private List<Member> repeated(long times) {
        List<Member> all = new ArrayList<>();
        for (long index = 0; index < Math.min(times, MAX_MEMBERS); index++) {
            addMembers(index * bytes, all);
        }
        return List.copyOf(all);
    }

    private void addMembers(long offset, List<Member> all) {
        members.stream()
                .limit(MAX_MEMBERS - all.size())
                .forEach(member -> all.add(new Member(offset + member.offset, member.scalar)));
    }
}
