package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Memory;

/** Where a pointer points. */
enum StorageClass {
    UNIFORM_CONSTANT(0),
    INPUT(1),
    WORKGROUP(4),
    CROSS_WORKGROUP(5),
    FUNCTION(7);

    final int number;

    StorageClass(int number) {
        this.number = number;
    }

    static StorageClass of(Memory memory) {
        return switch (memory.space()) {
            case GLOBAL -> CROSS_WORKGROUP;
            case LOCAL, AGREED -> WORKGROUP;
            case PRIVATE -> FUNCTION;
            case CONSTANT -> UNIFORM_CONSTANT;
        };
    }
}
