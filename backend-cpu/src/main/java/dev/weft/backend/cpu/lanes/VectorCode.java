package dev.weft.backend.cpu.lanes;

import static dev.weft.backend.cpu.lanes.VectorApi.MASK;
import static dev.weft.backend.cpu.lanes.VectorApi.SPECIES;
import static dev.weft.backend.cpu.lanes.VectorApi.VECTOR;
import static dev.weft.backend.cpu.lanes.VectorApi.vectorOf;
import static java.lang.classfile.TypeKind.BOOLEAN;
import static java.lang.classfile.TypeKind.INT;
import static java.lang.classfile.TypeKind.REFERENCE;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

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
            case Operator operator
            when node.operand(0).type == BOOLEAN && operator != Operator.SELECT -> logical(operator, node, laneType);
            case Operator operator -> apply(operator, node);
            case Op.Load load when node.operand(0).isRamp() -> load(load.access(), node);
            case Op.Load load -> loadNear(load.access(), node);
            case Op.Store store -> store(store.access(), node);
            case Op.Write write -> save(node.operand(0), writer.plan.home(write.variable()));
            case Op.Internal internal
            when internal == Op.Internal.PERMUTE -> {
                push(node.operand(1));
                permute(node.type, () -> push(node.operand(0)));
            }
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
        api.call(
                code,
                node.type == BOOLEAN ? MASK : vectorOf(node.type),
                node.type == BOOLEAN ? "laneIsSet" : "lane",
                int.class);
    }

    private Map<TypeKind, Integer> forms(Node node) {
        return locals.computeIfAbsent(node, _ -> new LinkedHashMap<>());
    }

    /** That in which the node is cheapest to have. */
    private TypeKind laneType(Node node) {
        return node.type != BOOLEAN
                ? node.type
                : forms(node).keySet().stream().findFirst().orElse(INT);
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
            species(INT);
            writer.element(writer.plan.home(node));
            fromArray(INT);
            api.operator(code, "NE");
            broadcast(0);
            api.call(code, vectorOf(INT), "compare", "VectorOperators$Comparison", VECTOR);
            if (laneType != INT) {
                cast(laneType);
            }
        } else {
            push(node);
            cast(laneType);
        }
    }

    private void cast(TypeKind laneType) {
        species(laneType);
        api.call(code, MASK, "cast", SPECIES);
    }

    private void broadcast(int value) {
        species(INT);
        code.loadConstant(value);
        api.call(code, vectorOf(INT), "broadcast", SPECIES, int.class);
    }

    private void makeVector(Node node) {
        TypeKind type = node.type;
        if (node.isRamp()) {
            iota(type);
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

    private void iota(TypeKind type) {
        code.getstatic(ProgramWriter.SELF, ProgramWriter.iota(type), api.describe(vectorOf(type)));
    }

    private void fromArray(TypeKind element) {
        api.call(
                code,
                vectorOf(element),
                "fromArray",
                SPECIES,
                Kinds.classOf(element).arrayType(),
                int.class);
    }

    /** A mask is kept as ints. Its own {@code intoArray} is not forced inline, and so puts it on the heap in a long method. */
    private void save(Node node, Plan.Home home) {
        if (node.type == BOOLEAN) {
            broadcast(0);
            broadcast(1);
            push(node, INT);
            api.call(code, vectorOf(INT), "blend", VECTOR, MASK);
        } else {
            push(node);
        }
        writer.element(home);
        api.call(
                code,
                vectorOf(home.type()),
                "intoArray",
                Kinds.classOf(home.type()).arrayType(),
                int.class);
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
            case BITCAST -> reinterpret(node.type);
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

    private void reinterpret(TypeKind to) {
        api.call(code, VECTOR, "reinterpretAs" + Kinds.capitalised(to) + "s");
    }

    /** The numbers of the lanes to pick are on the stack. */
    private void permute(TypeKind type, Runnable vector) {
        boolean isReal = Kinds.isReal(type);
        TypeKind bits = isReal ? Kinds.ofSameSize(type) : type;
        convert(INT, bits);
        vector.run();
        if (isReal) {
            reinterpret(bits);
        }
        api.call(code, vectorOf(bits), "selectFrom", VECTOR);
        if (isReal) {
            reinterpret(type);
        }
    }

    /** Inactive lanes load too, which is cheaper than a mask, and needs no instruction that a machine may lack. */
    private void load(Op.Access access, Node node) {
        Label outside = code.newLabel();
        Label ready = code.newLabel();
        int units = writer.lanes * access.units();
        writer.array(access.memory());
        int array = writer.keep(REFERENCE);
        writer.index(access, node);
        int index = writer.keep(INT);
        writer.unlessLoadable(node, index, units, outside);
        code.goto_(ready).labelBinding(outside);
        code.aload(array).iload(index).loadConstant(units);
        spare(access).dup().astore(array);
        code.invokestatic(
                ProgramWriter.PARENT, "copyWindow", MethodTypeDesc.of(CD_void, CD_Object, CD_int, CD_int, CD_Object));
        code.iconst_0().istore(index).labelBinding(ready);
        api.species(code, access.unit(), units);
        code.aload(array).iload(index);
        fromArray(access.unit());
        if (access.units() > 1) {
            reinterpret(access.element());
        }
        convert(access.element(), node.type);
    }

    /** If the elements lie within one vector from the first lane's, permutes that. Otherwise gathers them. */
    private void loadNear(Op.Access access, Node node) {
        Node indices = node.operand(0);
        String ints = vectorOf(INT);
        writer.array(access.memory());
        int array = writer.keep(REFERENCE);
        push(indices);
        code.iconst_0();
        api.call(code, ints, "lane", int.class);
        int first = writer.keep(INT);
        push(indices);
        api.operator(code, "SUB");
        code.iload(first);
        api.call(code, ints, "lanewise", "VectorOperators$Binary", int.class);
        int distances = writer.keep(REFERENCE);
        code.iload(first);
        writer.displace(access, node);
        int index = writer.keep(INT);
        code.iconst_0();
        int isGathered = writer.keep(INT);

        Label scattered = code.newLabel();
        Label ready = code.newLabel();
        code.aload(distances);
        api.operator(code, "UGE");
        broadcast(writer.lanes);
        api.call(code, ints, "compare", "VectorOperators$Comparison", VECTOR);
        api.call(code, MASK, "anyTrue");
        code.ifne(scattered);
        writer.unlessInside(access, index, writer.lanes, scattered);
        code.goto_(ready).labelBinding(scattered);
        code.aload(distances);
        writer.field("distances", CD_int.arrayType()).iconst_0();
        api.call(code, ints, "intoArray", int[].class, int.class);
        spare(access).astore(array);
        writer.loop(() -> code.loadConstant(writer.lanes), lane -> {
            writer.field("distances", CD_int.arrayType())
                    .iload(lane)
                    .iaload()
                    .iload(index)
                    .iadd();
            int own = writer.keep(INT);
            code.aload(array).iload(lane);
            writer.loadAt(node, own);
            code.arrayStore(access.unit());
        });
        code.iconst_0().istore(index).iconst_1().istore(isGathered).labelBinding(ready);

        species(access.unit());
        code.aload(array).iload(index);
        fromArray(access.unit());
        convert(access.unit(), node.type);
        int vector = writer.keep(REFERENCE);
        code.aload(distances);
        iota(INT);
        species(INT);
        code.iload(isGathered);
        api.call(code, SPECIES, "maskAll", boolean.class);
        api.call(code, ints, "blend", VECTOR, MASK);
        permute(node.type, () -> code.aload(vector));
    }

    private CodeBuilder spare(Op.Access access) {
        return writer.field("spares", CD_Object.arrayType())
                .loadConstant(access.memory())
                .aaload()
                .checkcast(access.unit().upperBound().arrayType());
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
