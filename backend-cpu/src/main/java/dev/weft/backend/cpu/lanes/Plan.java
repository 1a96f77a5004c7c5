package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A vectorised kernel's segments, and the places where values wait between them. */
final class Plan {
    /** With fewer, a vector does no better than the JIT's scalar code. */
    private static final int FEWEST_LANES = 4;

    /** Of a strip's values, so that they stay in the nearest cache beside the kernel's data. */
    private static final int STRIP_BYTES = 24 << 10;

    private static final int NARROWEST = 64;
    private static final int WIDEST = 1024;

    /** The items of a loop tend to come back to their own data, which should stay in the cache too. */
    private static final int WIDEST_WITH_LOOPS = 256;

    final Vectorizer code;
    private final Map<BasicBlock, List<Segment>> segments = new LinkedHashMap<>();
    private final Map<Object, Home> homes = new HashMap<>();
    private final Set<Node> spilled = new HashSet<>();

    /** How much of each type's array is taken. */
    private final Map<TypeKind, Integer> lengths = new EnumMap<>(TypeKind.class);

    private final List<Home> fields = new ArrayList<>();

    /** A field if it is uniform. Otherwise where an element for each item or gang starts, in the array of its type. */
    record Home(Level level, TypeKind type, int offset) {
        String field() {
            return "value" + offset;
        }
    }

    private Plan(Vectorizer code) {
        this.code = code;
        Set<Variable> needed = Scheduler.carried(code);
        Map<Variable, Shape> carried = new HashMap<>(code.shapes);
        carried.keySet().retainAll(needed);
        carried.forEach((variable, shape) -> homes.put(variable, allocate(shape.level(), variable.type(), lengths)));
        Map<TypeKind, Integer> permanent = Map.copyOf(lengths);
        for (BasicBlock block : code.blocks) {
            Map<TypeKind, Integer> taken = new HashMap<>(permanent);
            segments.put(block, Scheduler.schedule(block, carried));
            segments(block).forEach(segment -> house(segment, taken));
            taken.forEach((type, length) -> lengths.merge(type, length, Math::max));
        }
    }

    /** As many lanes as the kernel's widest values allow, or nothing if that is too few. */
    static Optional<Plan> of(Lockstep kernel, Variant variant, int vectorBits) {
        int lanes = Math.min(Tiering.MOST_LANES, vectorBits / Integer.SIZE);
        int rowLanes = Integer.lowestOneBit(variant.groupSize(0));
        if (variant.groupSize(0) < variant.groupSize() && rowLanes == lanes / 2 && rowLanes >= FEWEST_LANES) {
            lanes = rowLanes; // A gang that lies in one row of its group has neighbours to load.
        }
        Plan plan = fitted(kernel, variant, lanes);
        if (lanes * Long.SIZE > vectorBits && plan.hasWideVectors()) {
            plan = fitted(kernel, variant, lanes / 2);
        }
        return Optional.of(plan).filter(best -> best.code.lanes >= FEWEST_LANES);
    }

    private static Plan fitted(Lockstep kernel, Variant variant, int lanes) {
        if (variant.hasGroups()) {
            return new Plan(new Vectorizer(kernel, variant, lanes, Math.ceilDiv(variant.groupSize(), lanes) * lanes));
        }
        int most = hasLoop(kernel.body()) ? WIDEST_WITH_LOOPS : WIDEST;
        Plan widest = new Plan(new Vectorizer(kernel, variant, lanes, most));
        int width = Math.max(NARROWEST, Integer.highestOneBit(STRIP_BYTES / Math.max(1, widest.bytesPerItem())));
        return width >= most ? widest : new Plan(new Vectorizer(kernel, variant, lanes, width));
    }

    private static boolean hasLoop(List<Lockstep.Stmt> body) {
        return body.stream().anyMatch(stmt -> switch (stmt) {
            case Lockstep.Loop _ -> true;
            case Lockstep.If branch -> hasLoop(branch.then()) || hasLoop(branch.otherwise());
            case Lockstep.Block block -> hasLoop(block.body());
            default -> false;
        });
    }

    private int bytesPerItem() {
        int bytes = 0;
        for (Map.Entry<TypeKind, Integer> array : lengths.entrySet()) {
            bytes += array.getValue() * Kinds.bytes(array.getKey()) / code.width;
        }
        for (Lockstep.Memory memory : code.kernel.memories()) {
            bytes += memory.source() instanceof Lockstep.Private(int length) ? length * Kinds.bytes(memory.unit()) : 0;
        }
        return bytes;
    }

    private boolean hasWideVectors() {
        Predicate<Node> isWide = node -> node.type.slotSize() == 2;
        return segments().stream()
                .filter(segment -> segment.kind() == Segment.Kind.VECTOR)
                .flatMap(segment -> segment.nodes().stream())
                .filter(node -> node.varies() && !isNarrowCheck(node))
                .anyMatch(node -> isWide.test(node) || node.operands.stream().anyMatch(isWide));
    }

    /** A report takes one lane of a ramp without making a vector of it. */
    private static boolean isNarrowCheck(Node node) {
        return node.op instanceof Op.Check
                && node.operands.stream().allMatch(operand -> operand.isAffine() || operand.type.slotSize() == 1);
    }

    private void house(Segment segment, Map<TypeKind, Integer> taken) {
        for (Node input : segment.inputs()) {
            if (!input.isFree() && !homes.containsKey(input)) {
                homes.put(input, allocate(input.level, input.type, taken));
                spilled.add(input);
            }
        }
        for (Node node : segment.nodes()) {
            if (node.op instanceof Op.Write(Variable variable)
                    && node.operand(0).level == node.level
                    && segment.nodes().contains(node.operand(0))) {
                homes.putIfAbsent(node.operand(0), home(variable));
            }
        }
    }

    private Home allocate(Level level, TypeKind type, Map<TypeKind, Integer> taken) {
        if (level == Level.STRIP) {
            fields.add(new Home(level, type, fields.size()));
            return fields.getLast();
        }
        // The spare gang keeps homes from falling in the same sets of the cache.
        int length = level == Level.ITEM ? code.width + code.lanes : code.width / code.lanes;
        return new Home(level, type.asLoadable(), taken.merge(type.asLoadable(), length, Integer::sum) - length);
    }

    List<Segment> segments(BasicBlock block) {
        return Objects.requireNonNull(segments.get(block));
    }

    List<Segment> segments() {
        return segments.values().stream().flatMap(List::stream).toList();
    }

    Home home(Variable variable) {
        return Objects.requireNonNull(homes.get(variable));
    }

    /** Of a variable's first value, or of a node that a later segment uses. */
    Home home(Node node) {
        return node.op instanceof Op.Read(Variable variable) ? home(variable) : Objects.requireNonNull(homes.get(node));
    }

    /** Whether the segment that works it out must put it in its home. */
    boolean isSpilled(Node node) {
        return spilled.contains(node);
    }

    List<Home> fields() {
        return fields;
    }

    Map<TypeKind, Integer> lengths() {
        return lengths;
    }

    /** How many lists of gangs it needs. */
    int depths() {
        return 1 + code.blocks.stream().mapToInt(block -> block.depth).max().orElse(0);
    }
}
