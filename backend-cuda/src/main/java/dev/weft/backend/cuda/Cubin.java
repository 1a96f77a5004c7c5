package dev.weft.backend.cuda;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.weft.backend.KernelFacts.GroupShape;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Reads from a cubin's ELF what the driver does not: whether it is whole, and the shapes that its kernels require. */
final class Cubin {
    private static final int ELF_MAGIC = 0x464C457F;
    private static final int ELFCLASS64 = 2;
    private static final int EM_CUDA = 190;
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SHT_NOBITS = 8;

    /** The first of NVIDIA's own types. Some of the later ones take no room in the file. */
    private static final int SHT_CUDA_INFO = 0x70000000;

    private static final String INFO = ".nv.info.";

    /** An attribute is a form, a tag, and a value of 16 bits. In this form that is the length of what follows. */
    private static final int EIFMT_SVAL = 4;

    private static final int EIATTR_REQNTID = 0x10;

    private Cubin() {}

    /**
     * By the kernels' names. The driver is given no length, so it would read past the end of a truncated file.
     *
     * @throws IllegalArgumentException with a clause, such as "it is truncated"
     */
    static Map<String, GroupShape> requiredShapes(byte[] cubin) {
        ByteBuffer file = ByteBuffer.wrap(cubin).order(LITTLE_ENDIAN);
        if (cubin.length < 20
                || file.getInt(0) != ELF_MAGIC
                || file.get(4) != ELFCLASS64
                || file.getShort(18) != EM_CUDA) {
            throw new IllegalArgumentException("it is not a cubin, which is the 64-bit ELF that nvcc -cubin writes");
        }
        try {
            Objects.checkFromIndexSize(file.getLong(32), (long) file.getChar(54) * file.getChar(56), cubin.length);
            MemorySegment names = MemorySegment.ofBuffer(contents(file, header(file, file.getChar(62))));
            Map<String, GroupShape> shapes = new HashMap<>();
            for (int index = 0; index < file.getChar(60); index++) {
                ByteBuffer header = header(file, index);
                int type = header.getInt(4);
                if (type != SHT_NOBITS && type <= SHT_CUDA_INFO) {
                    ByteBuffer section = contents(file, header);
                    String name = names.getString(header.getInt(0));
                    if (name.startsWith(INFO)) {
                        readAttributes(section, name.substring(INFO.length()), shapes);
                    }
                }
            }
            return shapes;
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new IllegalArgumentException("it is truncated or damaged", e);
        }
    }

    private static ByteBuffer header(ByteBuffer file, int section) {
        return part(file, file.getLong(40) + (long) section * SECTION_HEADER_BYTES, SECTION_HEADER_BYTES);
    }

    private static ByteBuffer contents(ByteBuffer file, ByteBuffer header) {
        return part(file, header.getLong(24), header.getLong(32));
    }

    private static ByteBuffer part(ByteBuffer file, long offset, long bytes) {
        return file.slice(Math.toIntExact(offset), Math.toIntExact(bytes)).order(LITTLE_ENDIAN);
    }

    private static void readAttributes(ByteBuffer info, String kernel, Map<String, GroupShape> shapes) {
        for (int at = 0;
                at < info.limit();
                at += Integer.BYTES + (info.get(at) == EIFMT_SVAL ? info.getChar(at + 2) : 0)) {
            if (info.get(at) == EIFMT_SVAL && info.get(at + 1) == EIATTR_REQNTID) {
                shapes.put(kernel, new GroupShape(info.getInt(at + 4), info.getInt(at + 8), info.getInt(at + 12)));
            }
        }
    }
}
