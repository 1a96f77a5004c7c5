package dev.weft.test.fuzz;

import dev.weft.ArrayView;
import dev.weft.DeviceArray;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.test.fuzz.ArrayKernels.Frame;
import dev.weft.test.fuzz.Axis.Extents;
import dev.weft.test.fuzz.Operand.Form;
import dev.weft.test.fuzz.Operand.Role;
import dev.weft.test.fuzz.Type.Primitive;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One launch of one of the {@link ArrayKernels}. Each operand is a slice of just the length needed, within an array that
 * is compared whole. Most launches are regular, as a tuned twin wants them: aligned, dense, disjoint, in multiples of 16.
 */
final class ArrayTrial {
    private static final int LAUNCHES = 8;

    /** On both sides of a slice. It keeps any element 16-byte aligned. */
    private static final int MARGIN = 16;

    /** About how many rounds of its innermost loop a launch may make, since {@code reference} is slow. */
    private static final int BUDGET = 1500;

    private static final int SHOWN = 16;

    private final ArrayKernels shape;
    private final Launcher launcher;
    private final Dice dice;
    private final Values awkward;
    private final Extents extents;
    private final int[] starts;

    /** One in how many numbers is awkward. */
    private final int rarity;

    private final boolean isAligned;
    private final boolean isDense;
    private final Map<Operand, Storage> storage = new HashMap<>();
    private final Set<Operand> shortened = new HashSet<>();
    private final Set<Operand> spoilt = new HashSet<>();
    private int victim;

    /** Where several items may fault, they agree on the index and the length, but perhaps on no more. */
    private boolean isItemKnown = true;

    private boolean isLineKnown = true;

    /** Where an operand lies. Strides are in elements. */
    private record Storage(DeviceArray whole, int offset, int rowStride, int columnStride, boolean isTransposed) {}

    private record Contents(String launch, String operand, int from, List<Object> elements) {}

    private ArrayTrial(ArrayKernels shape, Launcher launcher, Dice dice) {
        this.shape = shape;
        this.launcher = launcher;
        this.dice = dice;
        awkward = new Values(dice);
        rarity = dice.pick(List.of(4, 40, 400, Integer.MAX_VALUE, Integer.MAX_VALUE));
        isAligned = !dice.oneIn(6);
        isDense = !dice.oneIn(5);
        extents = extents(!dice.oneIn(3));
        starts = IntStream.range(0, extents.cells() + 2)
                .map(cell -> Math.clamp(cell * extents.n() - dice.between(0, extents.n()), 0, extents.of(Axis.ENTRIES)))
                .toArray();
        if (shape.isChecked && dice.oneIn(3)) {
            plantFaults();
        }
    }

    static Outcome run(RandomKernel kernel, Launcher launcher) {
        ArrayKernels shape = new ArrayKernels(kernel.family(), kernel.seed());
        Dice dice = new Dice(~kernel.seed());
        List<Object> steps = new ArrayList<>();
        for (int launch = 0; launch < LAUNCHES; launch++) {
            steps.addAll(new ArrayTrial(shape, launcher, dice).launch());
        }
        return new Outcome.Steps(steps);
    }

    private Extents extents(boolean isRound) {
        int depth = shape.computations.deepest;
        int longest = depth > 1 ? 18 : shape.frame == Frame.TEAMS ? 300 : 50;
        int n = dice.oneIn(12) ? 0 : isRound ? 16 * dice.between(1, longest / 16) : dice.between(1, longest);
        int most = Math.max(1, BUDGET * (dice.oneIn(8) ? 4 : 1) / Math.max(5, (int) Math.pow(n, depth)));
        if (shape.frame == Frame.TEAMS) {
            most = Math.min(most, 6);
        }
        int h = !shape.hasRows ? 1 : isRound ? dice.pick(List.of(4, 4, 8, 16)) : dice.between(1, 11);
        int w = dice.between(1, Math.max(shape.frame == Frame.TEAMS ? 1 : 5, most / h));
        if (isRound && shape.frame != Frame.TEAMS) {
            w = Math.ceilDiv(w, 16) * 16;
            h = Math.min(h, Math.max(4, Integer.highestOneBit(most / w)));
        }
        return new Extents(
                w, shape.frame == Frame.TEAMS ? Math.min(h, 3) : h, n, dice.between(1, 32), shape.accesses.few);
    }

    /** Bad values leave a launch on the twins. A short operand must turn it away from them. */
    private void plantFaults() {
        List<Operand> operands = shape.accesses.operands;
        boolean isLast = dice.oneIn(2);
        victim = isLast ? extents.cells() - 1 : dice.between(0, extents.cells() - 1);
        List<Operand> spoilable = operands.stream()
                .filter(operand -> operand.role == Role.STARTS
                        ? isLast
                        : (operand.role == Role.LINKS || operand.role == Role.DIVISORS) && operand.isOwned())
                .toList();
        isItemKnown = shape.frame != Frame.TEAMS;
        if (!spoilable.isEmpty() && !dice.oneIn(5)) {
            spoilt.addAll(dice.repeat(1, isItemKnown ? 3 : 1, () -> dice.pick(spoilable)));
        } else if (isLast && isItemKnown && dice.oneIn(2)) {
            // All in one item, which must report the first.
            operands.stream()
                    .filter(operand -> operand.isOwned() && operand.rows == Axis.CELLS && dice.oneIn(2))
                    .forEach(shortened::add);
        } else if (dice.oneIn(2)) {
            Operand operand = dice.pick(operands);
            shortened.add(operand);
            isItemKnown &= operand.isOwned();
            isLineKnown = isItemKnown || operand.isUsedOnce();
        }
    }

    private List<Object> launch() {
        List<Object> arguments = new ArrayList<>(List.of(
                extents.cells(),
                extents.w(),
                extents.h(),
                extents.n(),
                extents.m(),
                dice.pick(List.of(1, 1, 2, 3, 5)),
                dice.oneIn(2) ? 1000 : Integer.MAX_VALUE - dice.between(0, 1) * dice.between(1, 9),
                number(shape.accesses.number),
                dice.pick(List.of(launcher.nested("Mode").getEnumConstants()))));
        Range range = range();
        String label = range + " " + arguments;
        try {
            shape.accesses.operands.forEach(operand -> arguments.add(disguised(operand, argument(operand))));
            return launcher.launch(range, arguments)
                    .map(fault -> List.<Object>of(label + " " + known(fault)))
                    .orElseGet(() -> outputs(label));
        } finally {
            storage.values().forEach(each -> each.whole().close());
        }
    }

    private Outcome.Faulted known(Outcome.Faulted fault) {
        return new Outcome.Faulted(
                isLineKnown ? fault.line() : -1, isItemKnown ? fault.item() : -1, fault.index(), fault.length());
    }

    private List<Object> outputs(String label) {
        List<Object> steps = new ArrayList<>();
        for (Operand operand : shape.accesses.operands) {
            if (operand.role == Role.OUTPUT || operand.role == Role.BINS) {
                List<Object> elements = Buffer.download(storage.get(operand).whole());
                for (int from = 0; from < elements.size(); from += SHOWN) {
                    List<Object> part = elements.subList(from, Math.min(from + SHOWN, elements.size()));
                    steps.add(new Contents(label, operand.name, from - MARGIN, part));
                }
            }
        }
        return steps;
    }

    private Range range() {
        int spare = shape.frame == Frame.GUARDED && dice.oneIn(2) ? dice.pick(List.of(1, 3, 16, 16)) : 0;
        int depth = extents.h() % 2 == 0 ? 2 : extents.h() % 3 == 0 ? 3 : 1;
        Range range = switch (shape.frame) {
            case TEAMS -> Range.ofGroups(dice.between(1, 2));
            case STRIDING ->
                dice.oneIn(3) ? Range.ofGroups(dice.between(1, 2)) : Range.of(dice.pick(List.of(1, 7, 16, 32)));
            case EXACT, GUARDED ->
                switch (shape.rank) {
                    case 1 -> Range.of(extents.cells() + spare);
                    case 2 -> Range.of(extents.w() + spare, extents.h() + spare % 4);
                    default -> Range.of(extents.w() + spare, extents.h() / depth, depth + spare % 2);
                };
        };
        List<Integer> groups = shape.groups;
        return groups.isEmpty()
                ? range
                : range.groupSize(
                        groups.get(0), groups.size() > 1 ? groups.get(1) : 1, groups.size() > 2 ? groups.get(2) : 1);
    }

    private static Object disguised(Operand operand, Object plain) {
        return switch (operand.disguise) {
            case Disguise.OtherType(Buffer passed) -> call(plain, "as" + passed.plural());
            case Disguise.Reversed _ -> call(plain, "slice", 0, ((ArrayView) plain).extent(0) - 1, -1, -1);
            case Disguise.Origins(int row, int column, boolean onHost)
            when onHost ->
                operand.columns == Axis.ONE ? call(plain, "withOrigin", row) : call(plain, "withOrigin", row, column);
            default -> plain;
        };
    }

    private Object argument(Operand operand) {
        int rows = extents.of(operand.rows);
        int columns = extents.of(operand.columns);
        Storage at = operand.original != null && dice.oneIn(2) ? overlapping(operand) : fresh(operand, rows, columns);
        storage.put(operand, at);
        int missing = shortened.contains(operand) ? 1 : 0;
        if (operand.form != Form.VIEW) {
            int length = rows == 0 || columns == 0 ? 0 : (rows - 1) * at.rowStride() + columns;
            return at.whole().slice(at.offset(), at.offset() + Math.max(0, length - missing));
        }
        long kept = Math.max(0, rows - missing);
        long span = (long) rows * at.rowStride();
        DeviceArray slice = at.whole().slice(at.offset(), at.offset() + span);
        if (operand.columns == Axis.ONE) {
            return call(call(slice, "view", span), "slice", 0, 0, kept * at.rowStride(), at.rowStride());
        }
        Object view = at.isTransposed()
                ? call(call(slice, "view", columns, rows), "transposed")
                : call(
                        call(slice, "view", rows, at.rowStride()),
                        "slice",
                        1,
                        0,
                        columns * at.columnStride(),
                        at.columnStride());
        return call(view, "slice", 0, 0, kept, 1);
    }

    /** The original's elements, or others of the same cell, so that there is no race. */
    private Storage overlapping(Operand operand) {
        Storage same = storage.get(operand.original);
        int used = extents.of(operand.columns) * same.columnStride();
        if (operand.rows != Axis.CELLS || same.isTransposed() || dice.oneIn(3)) {
            return same;
        } else if (same.columnStride() > 1 && dice.oneIn(2)) {
            return new Storage(same.whole(), same.offset(), same.rowStride(), 1, false);
        }
        int shift = same.rowStride() > used || same.columnStride() > 1 ? 1 : 0;
        return new Storage(same.whole(), same.offset() + shift, same.rowStride(), same.columnStride(), false);
    }

    private Storage fresh(Operand operand, int rows, int columns) {
        boolean isSparse = operand.form == Form.VIEW && !isDense;
        boolean isTransposed = isSparse && operand.columns != Axis.ONE && dice.oneIn(3);
        int columnStride = isSparse && !isTransposed && dice.oneIn(2) ? 2 : 1;
        int padding =
                operand.form == Form.PADDED_ROWS ? 1 : isSparse && !isTransposed ? dice.pick(List.of(0, 1, 16)) : 0;
        int rowStride = columns * columnStride + padding;
        int offset = MARGIN + (isAligned || dice.oneIn(3) ? 0 : dice.between(1, 7));
        int length = offset + rows * rowStride + MARGIN;
        DeviceArray whole = switch (operand.role) {
            case INPUT, OUTPUT, BINS ->
                operand.element == null
                        ? records(length)
                        : operand.element.upload(launcher.device(), this::number, length);
            default -> IntArray.of(launcher.device(), integers(operand, offset, length));
        };
        return new Storage(whole, offset, rowStride, columnStride, isTransposed);
    }

    private int[] integers(Operand operand, int offset, int length) {
        int[] values = new int[length];
        for (int at = offset; at < length - MARGIN; at++) {
            values[at] = switch (operand.role) {
                case LINKS -> dice.between(0, extents.m() - 1);
                case DIVISORS -> dice.oneIn(8) ? -1 : dice.between(1, 40);
                case COUNTS -> dice.between(0, extents.n());
                default -> starts[at - offset];
            };
        }
        if (!spoilt.contains(operand)) {
            return values;
        } else if (operand.role == Role.STARTS) {
            values[offset + extents.cells()] = extents.of(Axis.ENTRIES) + (isItemKnown ? dice.between(1, 9) : 1);
            return values;
        }
        int each = operand.rows == Axis.HEIGHT ? 1 : extents.of(operand.columns);
        int from = each * (operand.rows == Axis.ENTRIES ? starts[victim] : victim);
        int to = each * (operand.rows == Axis.ENTRIES ? starts[victim + 1] : victim + 1);
        for (int left = isItemKnown ? dice.between(1, 2) : 1; left > 0 && from < to; left--) {
            values[offset + dice.between(from, to - 1)] = operand.role == Role.DIVISORS
                    ? 0
                    : dice.pick(List.of(-1, extents.m(), 32, Integer.MAX_VALUE, Integer.MIN_VALUE));
        }
        return values;
    }

    private DeviceArray records(int length) {
        Class<?> type = launcher.nested("Cell");
        Record[] records = (Record[]) Array.newInstance(type, length);
        try {
            var constructor = type.getConstructors()[0];
            for (int at = 0; at < length; at++) {
                records[at] = (Record) constructor.newInstance(
                        shape.accesses.fields.stream().map(this::number).toArray());
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return StructArray.of(launcher.device(), records);
    }

    /** Most are small, so that long sums stay finite and survive being stored as halves or integers. */
    private Object number(Primitive type) {
        if (dice.oneIn(rarity)) {
            return type.isIntegral() || dice.oneIn(2)
                    ? awkward.boxed(type)
                    : type == Primitive.FLOAT ? (Object) 0f : (Object) 0d;
        }
        int small = dice.between(-99, 127);
        double real = (dice.bits() >> 11) * 0x1p-49;
        return switch (type) {
            case BYTE -> (byte) small;
            case SHORT -> (short) (small * 3);
            case CHAR -> (char) small;
            case LONG -> small * 1001L;
            case FLOAT -> (float) real;
            case DOUBLE -> real;
            default -> small;
        };
    }

    /** The views of different elements share no interface for these methods. */
    private static Object call(Object receiver, String name, Object... arguments) {
        Method method = Stream.of(receiver.getClass().getMethods())
                .filter(each -> each.getName().equals(name) && each.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow();
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e.getCause());
        }
    }
}
