package dev.weft.processor.store;

import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Primitive;

/** The format's words for the model's enums, which stay as they are when a constant is renamed. */
final class Words {
    static final String NULL = "~";
    static final String QUOTE = "'";

    /** Formats before 3 have a {@code throw} as a refusal with this message. */
    static final String THROW = "kernels cannot throw; use assert, which becomes a KernelException on the host";

    private Words() {}

    static String of(Primitive type) {
        return switch (type) {
            case BOOLEAN -> "BOOLEAN";
            case BYTE -> "BYTE";
            case SHORT -> "SHORT";
            case CHAR -> "CHAR";
            case INT -> "INT";
            case LONG -> "LONG";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
        };
    }

    static String of(Lineage.Kind kind) {
        return switch (kind) {
            case CLASS -> "CLASS";
            case RECORD -> "RECORD";
            case OTHER -> "OTHER";
        };
    }

    static String of(Operator operator) {
        return switch (operator) {
            case ADD -> "ADD";
            case SUBTRACT -> "SUBTRACT";
            case MULTIPLY -> "MULTIPLY";
            case DIVIDE -> "DIVIDE";
            case REMAINDER -> "REMAINDER";
            case AND -> "AND";
            case OR -> "OR";
            case XOR -> "XOR";
            case SHIFT_LEFT -> "SHIFT_LEFT";
            case SHIFT_RIGHT -> "SHIFT_RIGHT";
            case SHIFT_RIGHT_UNSIGNED -> "SHIFT_RIGHT_UNSIGNED";
            case EQUAL -> "EQUAL";
            case NOT_EQUAL -> "NOT_EQUAL";
            case LESS -> "LESS";
            case LESS_OR_EQUAL -> "LESS_OR_EQUAL";
            case GREATER -> "GREATER";
            case GREATER_OR_EQUAL -> "GREATER_OR_EQUAL";
        };
    }
}
