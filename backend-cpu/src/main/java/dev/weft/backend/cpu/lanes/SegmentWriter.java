package dev.weft.backend.cpu.lanes;

import static java.lang.classfile.TypeKind.INT;
import static java.lang.classfile.TypeKind.LONG;
import static java.lang.classfile.TypeKind.REFERENCE;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import dev.weft.backend.cpu.lanes.Op.Operator;
import dev.weft.backend.cpu.lanes.Plan.Home;
import dev.weft.spi.CpuAccess;
import dev.weft.spi.CpuLaunch;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Writes the method of one segment: its loops, and all that it does with scalars. */
final class SegmentWriter {
    private static final int NONE = -1;

    /** HotSpot's {@code FreqInlineSize}. Inlined in their caller, loops would share one budget for inlining the Vector API. */
    private static final int TOO_LONG_TO_INLINE = 326;

    /** The atomics that are a load, an operation and a store where only one thread has the memory. */
    private static final Map<String, Operator> ARITHMETIC = Map.of(
            "atomicAdd", Operator.ADD,
            "atomicMin", Operator.MIN,
            "atomicMax", Operator.MAX,
            "atomicAnd", Operator.AND,
            "atomicOr", Operator.OR,
            "atomicXor", Operator.XOR);

    final CodeBuilder code;
    final Plan plan;
    final int lanes;

    private final Segment segment;
    private final ScalarCode scalars;
    private final VectorCode vectors;

    /** The locals that hold scalars. */
    private final Map<Node, Integer> locals = new HashMap<>();

    /** The locals that hold arrays: a memory's by its number, and those of homes by their type. */
    private final Map<Object, Integer> arrays = new HashMap<>();

    private int gang = NONE;
    private int lane = NONE;
    private int votes = NONE;

    SegmentWriter(CodeBuilder code, Plan plan, VectorApi api, Segment segment) {
        this.code = code;
        this.plan = plan;
        this.lanes = plan.code.lanes;
        this.segment = segment;
        scalars = new ScalarCode(code, this::push);
        vectors = new VectorCode(this, api);
    }

    void write() {
        for (int i = 0; segment.kind() != Segment.Kind.UNIFORM && i < TOO_LONG_TO_INLINE; i++) {
            code.nop();
        }
        fetchArrays();
        fetchInputs(Level.STRIP);
        if (segment.kind() == Segment.Kind.UNIFORM) {
            segment.nodes().forEach(this::scalar);
        } else {
            eachGang();
        }
        code.return_();
    }

    private void eachGang() {
        Op vote = segment.nodes().stream()
                .map(node -> node.op)
                .filter(Op.Vote.class::isInstance)
                .findAny()
                .orElse(null);
        if (vote instanceof Op.Vote(int depth)) {
            field("gangs", CD_int.arrayType(2)).loadConstant(depth).aaload();
            arrays.put(vote, keep(REFERENCE));
            code.iconst_0();
            votes = keep(INT);
        }
        field("gangs", CD_int.arrayType(2)).loadConstant(segment.depth()).aaload();
        int list = keep(REFERENCE);
        field("gangCounts", CD_int.arrayType()).loadConstant(segment.depth()).iaload();
        int count = keep(INT);
        List<Node> invariants = segment.invariants(plan::isSpilled);
        invariants.forEach(vectors::write);
        loop(() -> code.iload(count), turn -> {
            code.aload(list).iload(turn).iaload();
            gang = keep(INT);
            fetchInputs(Level.GANG);
            if (segment.kind() == Segment.Kind.VECTOR) {
                inGang(invariants);
            } else {
                loop(() -> code.loadConstant(lanes), each -> {
                    lane = each;
                    fetchInputs(Level.ITEM);
                    segment.nodes().forEach(this::scalar);
                });
            }
        });
        if (vote instanceof Op.Vote(int depth)) {
            field("gangCounts", CD_int.arrayType())
                    .loadConstant(depth)
                    .iload(votes)
                    .iastore();
        }
    }

    void loop(Runnable limit, IntConsumer body) {
        code.iconst_0();
        int counter = keep(INT);
        Label head = code.newBoundLabel();
        Label end = code.newLabel();
        code.iload(counter);
        limit.run();
        code.if_icmpge(end);
        body.accept(counter);
        code.iinc(counter, 1).goto_(head).labelBinding(end);
    }

    CodeBuilder field(String name, ClassDesc type) {
        return code.aload(0).getfield(ProgramWriter.PARENT, name, type);
    }

    /** Moves the top of the stack to a new local. */
    int keep(TypeKind type) {
        int local = code.allocateLocal(type.asLoadable());
        code.storeLocal(type.asLoadable(), local);
        return local;
    }

    private void fetchArrays() {
        for (Node node : segment.nodes()) {
            Op.Access access = switch (node.op) {
                case Op.Load load -> load.access();
                case Op.Store store -> store.access();
                case Op.Atomic atomic -> atomic.access();
                default -> null;
            };
            if (access != null && !arrays.containsKey(access.memory())) {
                field("arrays", ConstantDescs.CD_Object.arrayType())
                        .loadConstant(access.memory())
                        .aaload();
                code.checkcast(access.unit().upperBound().arrayType());
                arrays.put(access.memory(), keep(REFERENCE));
            }
        }
        for (TypeKind type : plan.lengths().keySet()) {
            field(type.upperBound().displayName() + "s", type.upperBound().arrayType());
            arrays.put(type, keep(REFERENCE));
        }
    }

    /** Of a memory, or of homes. */
    CodeBuilder array(Object key) {
        return code.aload(Objects.requireNonNull(arrays.get(key)));
    }

    private void fetchInputs(Level level) {
        for (Node input : segment.inputs()) {
            if (input.level != level || input.isConstant()) {
                continue;
            }
            if (input.op instanceof Op.Word(int index)) {
                TypeKind bits = Kinds.isReal(input.type) ? Kinds.ofSameSize(input.type) : input.type;
                field("words", CD_long.arrayType()).loadConstant(index).laload();
                scalars.convert(LONG, bits.asLoadable());
                if (bits != input.type) {
                    scalars.bitcast(bits);
                }
            } else if (input.is(Op.Internal.GANG)) {
                code.iload(gang);
            } else if (level == Level.STRIP) {
                ProgramWriter.get(code, plan.home(input));
            } else {
                element(plan.home(input)).arrayLoad(input.type.asLoadable());
            }
            locals.put(input, keep(input.type));
        }
    }

    /** Pushes the array and the index of a home's element for this item or gang, or for the gang's first item. */
    CodeBuilder element(Home home) {
        array(home.type()).iload(gang);
        if (home.level() == Level.GANG) {
            code.loadConstant(Integer.numberOfTrailingZeros(lanes)).iushr();
        } else if (lane != NONE) {
            code.iload(lane).iadd();
        }
        return code.loadConstant(home.offset()).iadd();
    }

    /** As a scalar. One that varies must be in a loop over the lanes. */
    void push(Node node) {
        if (node.isConstant()) {
            scalars.constant(node.type, node.bits());
        } else if (node.isRamp()) {
            pushLane(node, lane);
        } else {
            code.loadLocal(node.type.asLoadable(), Objects.requireNonNull(locals.get(node)));
        }
    }

    private void pushLane(Node ramp, int which) {
        push(ramp.base());
        code.iload(which);
        scalars.convert(INT, ramp.type);
        scalars.constant(ramp.type, ramp.stride());
        scalars.arithmetic(Operator.MUL, ramp.type);
        scalars.arithmetic(Operator.ADD, ramp.type);
    }

    private void inGang(List<Node> done) {
        List<Node> rest = new ArrayList<>(segment.nodes());
        rest.removeAll(done);
        Label idle = code.newLabel();
        segment.commonMask(plan::isSpilled).ifPresent(mask -> {
            List<Node> test =
                    segment.sourcesOf(mask).stream().filter(rest::contains).toList();
            test.forEach(this::inGang);
            rest.removeAll(test);
            any(mask).ifeq(idle);
        });
        rest.forEach(this::inGang);
        code.labelBinding(idle);
    }

    private void inGang(Node node) {
        switch (node.op) {
            case Op.Check check -> check(check, node);
            case Op.Vote vote -> {
                array(vote).iload(votes).iload(gang).iastore();
                any(node.operand(0)).iload(votes).iadd().istore(votes);
            }
            default -> {
                if (node.varies()) {
                    vectors.write(node);
                } else {
                    scalar(node);
                }
            }
        }
    }

    private CodeBuilder any(Node condition) {
        if (condition.varies()) {
            vectors.ask(condition, "anyTrue");
        } else {
            push(condition);
        }
        return code;
    }

    private void check(Op.Check check, Node node) {
        Node mask = node.operand(0);
        List<Node> arguments = node.operands.subList(1, node.operands.size());
        arguments.stream().filter(argument -> !argument.isAffine()).forEach(vectors::fetch);
        Label passed = code.newLabel();
        any(mask).ifeq(passed);
        if (mask.varies()) {
            vectors.ask(mask, "firstTrue");
        } else {
            code.iconst_0();
        }
        int failing = keep(INT);
        call(check.routine(), arguments, argument -> {
            if (argument.isRamp()) {
                pushLane(argument, failing);
            } else if (argument.varies()) {
                vectors.pushLane(argument, failing);
            } else {
                push(argument);
            }
        });
        code.return_().labelBinding(passed);
    }

    private void call(int routine, List<Node> arguments, Consumer<Node> pusher) {
        List<Variable> parameters = plan.code.kernel.routines().get(routine).parameters();
        for (int i = 0; i < arguments.size(); i++) {
            Node argument = arguments.get(i);
            Home home = plan.home(parameters.get(i));
            put(home, () -> {
                pusher.accept(argument);
                scalars.convert(argument.type.asLoadable(), home.type().asLoadable());
            });
        }
        ProgramWriter.invoke(code, ProgramWriter.routine(routine));
    }

    private void put(Home home, Runnable value) {
        if (home.level() == Level.STRIP) {
            code.aload(0);
            value.run();
            code.putfield(ProgramWriter.SELF, home.field(), home.type().upperBound());
        } else {
            element(home);
            value.run();
            code.arrayStore(home.type());
        }
    }

    private void scalar(Node node) {
        switch (node.op) {
            case Operator operator -> scalars.apply(operator, node);
            case Op.Load load -> load(load.access(), node);
            case Op.Store store -> when(node.operand(2), () -> store(store.access(), node));
            case Op.Atomic atomic -> atomic(atomic, node);
            case Op.Write(Variable variable) -> put(plan.home(variable), () -> push(node.operand(0)));
            case Op.Call(int routine) -> {
                call(routine, node.operands, this::push);
                ProgramWriter.get(
                        code, plan.home(plan.code.kernel.routines().get(routine).result()));
            }
            case Op.MathCall(String method) -> {
                node.operands.forEach(this::push);
                scalars.call(Math.class, method, node.type, node.type, node.operands.size());
            }
            case Op.Fault(int site) -> {
                ClassDesc launch = ScalarCode.describe(CpuLaunch.class);
                field("launch", launch).loadConstant(site);
                node.operands.forEach(this::push);
                ClassDesc stop = ScalarCode.describe(RuntimeException.class);
                code.invokeinterface(launch, "fault", MethodTypeDesc.of(stop, CD_int, CD_long, CD_long, CD_long))
                        .athrow();
            }
            case Op.Internal internal when internal == Op.Internal.ANY -> any(node.operand(0));
            default -> push(node.operand(0));
        }
        if (node.type != TypeKind.VOID) {
            locals.put(node, keep(node.type));
            if (plan.isSpilled(node)) {
                put(plan.home(node), () -> push(node));
            }
        }
    }

    /** Writes code that runs only if a condition on scalars holds. */
    void when(Node condition, Runnable body) {
        Label skip = code.newLabel();
        if (!condition.is(1)) {
            push(condition);
            code.ifeq(skip);
        }
        body.run();
        code.labelBinding(skip);
    }

    /** Pushes the index of an access. Of one that a vector makes, that is the first lane's. */
    void index(Op.Access access, Node node) {
        push(lane == NONE ? node.operand(0).base() : node.operand(0));
        displace(access, node);
    }

    /** Makes an index into the Java array of the one on the stack. */
    void displace(Op.Access access, Node node) {
        push(node.operand(1));
        code.iadd().loadConstant(access.displacement()).iadd();
    }

    /**
     * As {@link #unlessInside}, but first asks about all the load's neighbours at once. The JIT makes that test once, and
     * merges its own tests of the neighbours.
     */
    void unlessLoadable(Node load, int index, int units, Label outside) {
        Op.Access access = ((Op.Load) load.op).access();
        IntSummaryStatistics all = segment.displacementsBeside(load);
        long span = (long) all.getMax() - all.getMin() + units;
        Label inside = code.newLabel();
        if (all.getCount() > 1 && span <= Integer.MAX_VALUE) {
            Label unsure = code.newLabel();
            code.iload(index).loadConstant(all.getMin() - access.displacement()).iadd();
            unlessInside(access, keep(INT), (int) span, unsure);
            code.goto_(inside).labelBinding(unsure);
        }
        unlessInside(access, index, units, outside);
        code.labelBinding(inside);
    }

    /** Jumps unless so many units from the index in a local are all in the array. */
    void unlessInside(Op.Access access, int index, int units, Label outside) {
        if (units > 1) {
            array(access.memory()).arraylength().loadConstant(units).if_icmplt(outside);
        }
        // The JIT knows this for the test that it would make itself, and makes it only once.
        code.iload(index);
        array(access.memory()).arraylength().loadConstant(units - 1).isub();
        scalars.call(Integer.class, "compareUnsigned", INT, INT, 2);
        code.ifge(outside);
    }

    private void load(Op.Access access, Node node) {
        index(access, node);
        loadAt(node, keep(INT));
    }

    /** Pushes the element whose index is in a local. */
    void loadAt(Node load, int index) {
        Op.Access access = ((Op.Load) load.op).access();
        Label outside = code.newLabel();
        Label end = code.newLabel();
        unlessLoadable(load, index, access.units(), outside);
        array(access.memory()).iload(index);
        if (access.element() == access.unit()) {
            code.arrayLoad(access.unit());
        } else {
            helper(
                    "get" + Kinds.capitalised(access.element()),
                    access,
                    access.element().upperBound(),
                    0);
        }
        code.goto_(end).labelBinding(outside);
        scalars.constant(access.element(), 0);
        code.labelBinding(end);
    }

    private void store(Op.Access access, Node node) {
        array(access.memory());
        index(access, node);
        push(node.operand(3));
        scalars.convert(node.operand(3).type, access.element());
        if (access.element() == access.unit()) {
            code.arrayStore(access.unit());
        } else {
            helper("put" + Kinds.capitalised(access.element()), access, CD_void, 1);
        }
    }

    private void atomic(Op.Atomic atomic, Node node) {
        Op.Access access = atomic.access();
        List<Node> operands = node.operands.subList(3, node.operands.size());
        scalars.constant(node.type, 0);
        int old = keep(node.type);
        when(node.operand(2), () -> {
            array(access.memory());
            index(access, node);
            Operator plain = atomic.isShared() ? null : ARITHMETIC.get(atomic.method());
            if (plain == null) {
                operands.forEach(this::push);
                helper(atomic.method(), access, node.type.upperBound(), operands.size());
                code.storeLocal(node.type, old);
            } else {
                code.dup2().arrayLoad(node.type).storeLocal(node.type, old).loadLocal(node.type, old);
                push(operands.getFirst());
                scalars.onStack(plain, node.type, node.type);
                code.arrayStore(node.type);
            }
        });
        code.loadLocal(node.type, old);
    }

    /** Calls a method of {@link CpuAccess} that takes the array, an index, and so many elements. */
    private void helper(String name, Op.Access access, ClassDesc result, int elements) {
        List<ClassDesc> parameters =
                new ArrayList<>(List.of(access.unit().upperBound().arrayType(), CD_int));
        parameters.addAll(Collections.nCopies(elements, access.element().upperBound()));
        code.invokestatic(ScalarCode.describe(CpuAccess.class), name, MethodTypeDesc.of(result, parameters));
    }
}
