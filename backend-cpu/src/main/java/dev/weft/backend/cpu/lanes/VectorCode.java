package dev.weft.backend.cpu.lanes;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

import static dev.weft.backend.cpu.lanes.VectorApi.MASK;
import static dev.weft.backend.cpu.lanes.VectorApi.SPECIES;
import static dev.weft.backend.cpu.lanes.VectorApi.VECTOR;
import static dev.weft.backend.cpu.lanes.VectorApi.vectorOf;
import static java.lang.classfile.TypeKind.BOOLEAN;
import static java.lang.classfile.TypeKind.INT;
import static java.lang.classfile.TypeKind.REFERENCE;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.Label;

/** Writes what a segment does with vectors and masks. No arm of a branch makes one that is used after it. */
final class VectorCode {
    private final SegmentWriter writer;
    private final CodeBuilder code;
    private final VectorApi api;

    /** The locals that hold each node, by the type of the lanes. A mask needs a form for each type that it meets. */
    private final Map<Node, Map<TypeKind, Integer>> locals = new HashMap<>();

    VectorCode(SegmentWriter writer, VectorApi api) {
        this.writer = writer;
        this.code = writer.code;
        this.api = api;
    }

    void write(Node node) {
        TypeKind laneType = node.type == BOOLEAN ? laneType(node.operand(0)) : node.type;
        switch (node.op) {
            case Operator operator when node.operand(0).type == BOOLEAN && operator != Operator.SELECT ->
                logical(operator, node, laneType);
            case Operator operator -> apply(operator, node);
            case Op.Load load -> load(load.access(), node);
            case Op.Store store -> store(store.access(), node);
            case Op.Write write -> save(node.operand(0), writer.plan.home(write.variable()));
            case Op.Internal internal when internal == Op.Internal.PERMUTE -> permute(node.operand(0), node.operand(1));
            default -> push(node.operand(0), laneType);
        }
        if (node.type != TypeKind.VOID) {
            forms(node).put(laneType, writer.keep(REFERENCE));
            if (writer.plan.isSpilled(node)) {
                save(node, writer.plan.home(node));
            }
        }
    }

    /** Pushes what a method of a mask says of it. */
    void ask(Node mask, String method) {
        push(mask);
        api.call(code, MASK, method);
    }

    /** Makes sure that it has a local. */
    void fetch(Node node) {
        push(node);
        code.pop();
    }

    void pushLane(Node node, int lane) {
        push(node);
        code.iload(lane);
        api.call(code, node.type == BOOLEAN ? MASK : vectorOf(node.type), node.type == BOOLEAN ? "laneIsSet" : "lane", int.class);
    }

    private Map<TypeKind, Integer> forms(Node node) {
        return locals.computeIfAbsent(node, _ -> new LinkedHashMap<>());
    }

    /** That in which the node is cheapest to have. */
    private TypeKind laneType(Node node) {
        return node.type != BOOLEAN ? node.type : forms(node).keySet().stream().findFirst().orElse(INT);
    }

    private void push(Node node) {
        push(node, laneType(node));
    }

    private void push(Node node, TypeKind laneType) {
        Integer local = forms(node).get(laneType);
        if (local == null) {
            if (node.type == BOOLEAN) {
                makeMask(node, laneType);
            } else {
                makeVector(node);
            }
            local = writer.keep(REFERENCE);
            forms(node).put(laneType, local);
        }
        code.aload(local);
    }

    private void species(TypeKind laneType) {
        api.species(code, laneType, writer.lanes);
    }

    private void makeMask(Node node, TypeKind laneType) {
        if (!node.varies()) {
            species(laneType);
            writer.push(node);
            api.call(code, SPECIES, "maskAll", boolean.class);
        } else if (forms(node).isEmpty()) {
            species(laneType);
            writer.element(writer.plan.home(node));
            api.call(code, MASK, "fromArray", SPECIES, boolean[].class, int.class);
        } else {
            push(node);
            species(laneType);
            api.call(code, MASK, "cast", SPECIES);
        }
    }

    private void makeVector(Node node) {
        TypeKind type = node.type;
        if (node.isRamp()) {
            code.getstatic(ProgramWriter.SELF, ProgramWriter.iota(type), api.describe(vectorOf(type)));
            if (node.stride() != 1) {
                api.operator(code, "MUL");
                new ScalarCode(code, writer::push).constant(type, node.stride());
                api.call(code, vectorOf(type), "lanewise", "VectorOperators$Binary", Kinds.classOf(type));
            }
            api.operator(code, "ADD");
            push(node.base());
            api.call(code, vectorOf(type), "lanewise", "VectorOperators$Binary", VECTOR);
        } else if (node.varies()) {
            species(type);
            writer.element(writer.plan.home(node));
            fromArray(type);
        } else {
            species(type);
            writer.push(node);
            api.call(code, vectorOf(type), "broadcast", SPECIES, Kinds.classOf(type));
        }
    }

    private void fromArray(TypeKind element) {
        api.call(code, vectorOf(element), "fromArray", SPECIES, Kinds.classOf(element).arrayType(), int.class);
    }

    private void save(Node node, Plan.Home home) {
        push(node);
        writer.element(home);
        api.call(code, node.type == BOOLEAN ? MASK : vectorOf(node.type), "intoArray", Kinds.classOf(node.type).arrayType(), int.class);
    }

    private void logical(Operator operator, Node node, TypeKind laneType) {
        node.operands.forEach(operand -> push(operand, laneType));
        if (operator == Operator.NOT) {
            api.call(code, MASK, "not");
        } else {
            api.call(code, MASK, operator.name().toLowerCase(Locale.ROOT), MASK);
        }
    }

    private void apply(Operator operator, Node node) {
        Node last = node.operands.getLast();
        Node first = operator == Operator.SELECT ? last : node.operand(0);
        String owner = vectorOf(first.type);
        push(first);
        switch (operator) {
            case SELECT -> {
                push(node.operand(1));
                push(node.operand(0), node.type);
                api.call(code, owner, "blend", VECTOR, MASK);
            }
            case CONVERT -> convert(first.type, node.type);
            case BITCAST -> reinterpret(first.type);
            case EQ, LT, LE, BELOW -> {
                api.operator(code, nameOf(operator));
                push(last);
                api.call(code, owner, "compare", "VectorOperators$Comparison", VECTOR);
            }
            case FMA -> {
                api.operator(code, nameOf(operator));
                push(node.operand(1));
                push(last);
                api.call(code, owner, "lanewise", "VectorOperators$Ternary", VECTOR, VECTOR);
            }
            default -> {
                api.operator(code, nameOf(operator));
                if (operator.arity == 1) {
                    api.call(code, owner, "lanewise", "VectorOperators$Unary");
                    convert(first.type, node.type);
                } else if (last.type != first.type && !last.varies()) {
                    writer.push(last);
                    code.i2l();
                    api.call(code, owner, "lanewise", "VectorOperators$Binary", long.class);
                } else {
                    push(last);
                    convert(last.type, first.type);
                    api.call(code, owner, "lanewise", "VectorOperators$Binary", VECTOR);
                }
            }
        }
    }

    private static String nameOf(Operator operator) {
        return switch (operator) {
            case SHL -> "LSHL";
            case SHR -> "ASHR";
            case USHR -> "LSHR";
            case BELOW -> "ULT";
            case POPCOUNT -> "BIT_COUNT";
            case CLZ -> "LEADING_ZEROS_COUNT";
            default -> operator.name();
        };
    }

    /** Of the vector on the stack. */
    private void convert(TypeKind from, TypeKind to) {
        if (from != to) {
            api.operator(code, from.name().charAt(0) + "2" + to.name().charAt(0));
            species(to);
            code.iconst_0();
            api.call(code, VECTOR, "convertShape", "VectorOperators$Conversion", SPECIES, int.class);
            code.checkcast(api.describe(vectorOf(to)));
        }
    }

    private void reinterpret(TypeKind from) {
        api.call(code, VECTOR, "reinterpretAs" + Kinds.capitalised(Kinds.ofSameSize(from)) + "s");
    }

    private void permute(Node vector, Node indices) {
        boolean isReal = Kinds.isReal(vector.type);
        TypeKind bits = isReal ? Kinds.ofSameSize(vector.type) : vector.type;
        push(indices);
        convert(INT, bits);
        push(vector);
        if (isReal) {
            reinterpret(vector.type);
        }
        api.call(code, vectorOf(bits), "selectFrom", VECTOR);
        if (isReal) {
            reinterpret(bits);
        }
    }

    /** Inactive lanes load too, which is cheaper than a mask, and needs no instruction that a machine may lack. */
    private void load(Op.Access access, Node node) {
        Label outside = code.newLabel();
        Label ready = code.newLabel();
        writer.array(access.memory());
        int array = writer.keep(REFERENCE);
        writer.index(access, node);
        int index = writer.keep(INT);
        writer.unlessInside(access, index, writer.lanes, outside);
        code.goto_(ready).labelBinding(outside);
        code.aload(array).iload(index).loadConstant(writer.lanes);
        code.invokestatic(ProgramWriter.PARENT, "window", MethodTypeDesc.of(CD_Object, CD_Object, CD_int, CD_int));
        code.checkcast(access.unit().upperBound().arrayType()).astore(array);
        code.iconst_0().istore(index).labelBinding(ready);
        species(access.unit());
        code.aload(array).iload(index);
        fromArray(access.unit());
        convert(access.unit(), node.type);
    }

    private void store(Op.Access access, Node node) {
        Node mask = node.operand(2);
        Node value = node.operand(3);
        String owner = vectorOf(access.unit());
        Class<?> array = Kinds.classOf(access.unit()).arrayType();
        fetch(value);
        Runnable operands = () -> {
            push(value);
            convert(value.type, access.unit());
            writer.array(access.memory());
            writer.index(access, node);
        };
        if (mask.varies()) {
            operands.run();
            push(mask, access.unit());
            api.call(code, owner, "intoArray", array, int.class, MASK);
        } else {
            writer.when(mask, () -> {
                operands.run();
                api.call(code, owner, "intoArray", array, int.class);
            });
        }
    }
}
