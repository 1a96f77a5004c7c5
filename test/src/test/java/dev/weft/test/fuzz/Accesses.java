package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import dev.weft.test.fuzz.Operand.Form;
import dev.weft.test.fuzz.Operand.Role;
import dev.weft.test.fuzz.Place.Coordinate;
import dev.weft.test.fuzz.Place.Spot;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The loads and stores of one of the {@link ArrayKernels}, and the operands that they bring into being. */
final class Accesses {
    private static final List<Form> FORMS = List.of(
            Form.ROWS,
            Form.ROWS,
            Form.ROWS,
            Form.ROWS,
            Form.ROWS,
            Form.ROWS,
            Form.ROWS,
            Form.PADDED_ROWS,
            Form.COLUMNS,
            Form.SLICES,
            Form.VIEW,
            Form.VIEW);

    final List<Operand> operands = new ArrayList<>();

    /** The type that the kernel computes in. */
    final Primitive number;

    /** The components of the record {@code Cell}. */
    final List<Primitive> fields;

    /** The extent of {@link Axis#FEW}. */
    final int few;

    /** Whether it keeps to dense rows of one type, which any other access might keep a pass away from. */
    final boolean isPlain;

    private final Dice dice;

    /** Apart from the others, so that a kernel has the same shape in any disguise. */
    private final Dice disguises;

    private final boolean hasRows;

    /** Most operands have it, as in real kernels. */
    private final Buffer usual;

    Accesses(Dice dice, Dice disguises, boolean hasRows) {
        this.dice = dice;
        this.disguises = disguises;
        this.hasRows = hasRows;
        isPlain = dice.oneIn(3);
        usual = dice.oneIn(4) ? Buffer.FLOATS : dice.pick(Buffer.ALL);
        number = usual.element.isPromoted() ? usual.element : Primitive.INT;
        few = dice.pick(List.of(2, 2, 3, 4, 4, 4, 8, 16));
        fields = dice.oneIn(2)
                ? Collections.nCopies(dice.between(2, 4), usual.element)
                : dice.repeat(2, 4, () -> dice.pick(Primitive.DOUBLE.andNarrower()));
    }

    Code load(Place place) {
        return dice.choice()
                .add(12, () -> input(spot(place)))
                .addIf(!isPlain, 2, () -> gather(link(place)))
                .addIf(!isPlain, 1, () -> guardedLoad(place))
                .addIf(!place.isInTeam, 2, () -> {
                    Spot spot = ownedSpot(place);
                    return read(output(spot), spot);
                })
                .make();
    }

    Code input(Spot spot) {
        return read(operand(Role.INPUT, spot), spot);
    }

    Code gather(String link) {
        return input(new Spot(new Coordinate(Axis.TABLE, link), dice.oneIn(4) ? constant() : Coordinate.NONE, false));
    }

    /** Each would be out of bounds without its guard. */
    private Code guardedLoad(Place place) {
        Coordinate along = !place.counters.isEmpty()
                ? place.counters.getLast()
                : hasRows ? dice.pick(List.of(Coordinate.X, Coordinate.Y)) : Coordinate.CELL;
        int step = dice.between(1, 3);
        boolean isAhead = dice.oneIn(2);
        String moved = "(" + along.text() + (isAhead ? " + " : " - ") + step + ")";
        return Code.expression(
                number,
                "(# ? # : #)",
                isAhead ? moved + " < " + along.axis() : along.text() + " >= " + step,
                input(Spot.shared(along.axis(), moved)),
                dice.pick(place.values));
    }

    String link(Place place) {
        return integer(Role.LINKS, dice.oneIn(4) ? spot(place) : walkedSpot(place));
    }

    /** Each has an operand to itself, so that a bad value shows at one line. */
    String integer(Role role, Spot spot) {
        return add(role, Form.ROWS, spot, Buffer.INTS, null).call("get", spot) + ")";
    }

    /** Where the cell's entries start, and where they end. */
    List<String> entries() {
        Spot first = Spot.shared(Axis.CELLS_AND_HALO, "i");
        Operand starts = add(Role.STARTS, Form.ROWS, first, Buffer.INTS, null);
        return List.of(
                starts.call("get", first) + ")", starts.call("get", Spot.shared(Axis.CELLS_AND_HALO, "i + 1")) + ")");
    }

    /** Loads of one operand's neighbouring elements, not always all of them or in order. */
    List<Code> neighbours(Place place) {
        List<Spot> spots = new ArrayList<>();
        if (dice.oneIn(2)) {
            Spot base = walkedSpot(place);
            Coordinate row =
                    base.column().axis() == Axis.ONE || base.row().axis() == Axis.CELLS ? base.row() : base.column();
            boolean isOwned = base.isOwned() && row.axis() != Axis.WIDTH;
            someOfFew().forEach(column -> spots.add(new Spot(row, column, isOwned)));
        } else {
            int kind = dice.between(0, 1);
            spots.addAll(dice.repeat(2, 5, () -> hasRows && kind == 0 ? haloOfGrid() : haloOfCells()));
        }
        Operand operand = operand(Role.INPUT, spots.getFirst());
        return spots.stream().map(spot -> read(operand, spot)).toList();
    }

    private List<Coordinate> someOfFew() {
        List<Coordinate> columns = new ArrayList<>();
        for (int column = 0; column < few; column++) {
            if (column == 0 || !dice.oneIn(4 * few)) {
                columns.add(new Coordinate(Axis.FEW, "" + column));
            }
        }
        return dice.oneIn(5) ? columns.reversed() : columns;
    }

    Code store(Place place, Supplier<Code> value) {
        Spot spot = ownedSpot(place);
        return write(output(spot), spot, value);
    }

    /** The element is often the same on each round of a loop. */
    Code update(Place place, Supplier<Code> value) {
        Spot spot = dice.oneIn(2) ? Spot.OF_CELL : ownedSpot(place);
        Operand output = output(spot);
        return write(output, spot, () -> Code.of("(# + #)", read(output, spot), value.get()));
    }

    Code storeNeighbours(Supplier<Code> value) {
        List<Spot> spots = someOfFew().stream()
                .map(column -> new Spot(Coordinate.CELL, column, true))
                .toList();
        Operand output = output(spots.getFirst());
        return Code.of(
                "#", spots.stream().map(spot -> write(output, spot, value)).toList());
    }

    /** To an output that nothing else touches, as the items of a team need. */
    Code storeApart(Spot spot, Supplier<Code> value) {
        return write(add(Role.OUTPUT, dice.pick(FORMS), spot, usual, null), spot, value);
    }

    Code count(String bin, String operation, Code value) {
        Spot spot = Spot.shared(Axis.TABLE, bin);
        Operand bins = add(Role.BINS, dice.oneIn(6) ? Form.VIEW : Form.ROWS, spot, Buffer.INTS, null);
        return statement("#, (int) #);", bins.call("atomic" + operation, spot), value);
    }

    private Code read(Operand operand, Spot spot) {
        String field = operand.element == null ? ".c" + dice.between(0, fields.size() - 1) + "()" : "";
        boolean isCast = operand.element == null || operand.element.element != number;
        return Code.expression(number, isCast ? "((" + number + ") #)#)" : "#)#", operand.call("get", spot), field);
    }

    private Code write(Operand operand, Spot spot, Supplier<Code> value) {
        Code stored = operand.element != null
                ? Code.of("(#) #", operand.element.element, value.get())
                : Code.of(
                        "new Cell(#)",
                        Code.commas(fields.stream()
                                .map(field -> Code.of("(#) #", field, value.get()))
                                .toList()));
        return statement("#, #);", operand.call("set", spot), stored);
    }

    private Operand output(Spot spot) {
        Operand output = operand(Role.OUTPUT, spot);
        boolean mayAlias =
                output.original == null && operands.stream().noneMatch(other -> output.equals(other.original));
        return mayAlias && dice.oneIn(3) ? add(Role.OUTPUT, output.form, spot, output.element, output) : output;
    }

    private Operand operand(Role role, Spot spot) {
        List<Operand> fitting = operands.stream()
                .filter(operand -> operand.role == role && operand.fits(spot))
                .toList();
        if (!fitting.isEmpty() && (operands.size() > 5 || !dice.oneIn(role == Role.INPUT ? 2 : 4))) {
            return dice.pick(fitting);
        } else if (isPlain) {
            return add(role, Form.ROWS, spot, usual, null);
        } else if (dice.oneIn(8)) {
            return add(
                    role,
                    dice.oneIn(4) ? dice.pick(List.of(Form.PADDED_ROWS, Form.SLICES)) : Form.ROWS,
                    spot,
                    null,
                    null);
        }
        return add(role, dice.pick(FORMS), spot, dice.oneIn(5) ? dice.pick(Buffer.ALL) : usual, null);
    }

    private Operand add(Role role, Form form, Spot spot, @Nullable Buffer element, @Nullable Operand original) {
        String stem = original != null ? "alias" : role.name().toLowerCase(Locale.ROOT);
        Disguise disguise = original != null
                ? original.disguise
                : isPlain ? new Disguise.None() : Disguise.pick(disguises, role, form, element);
        operands.add(new Operand(stem + operands.size(), role, form, spot, element, original, disguise));
        return operands.getLast();
    }

    private Spot ownedSpot(Place place) {
        List<Coordinate> counters = place.counters.stream()
                .filter(counter -> counter.axis() != Axis.ENTRIES)
                .toList();
        if (!counters.isEmpty() && !dice.oneIn(3)) {
            return new Spot(Coordinate.CELL, dice.oneIn(4) ? dice.pick(counters) : counters.getLast(), true);
        }
        return !isPlain && dice.oneIn(6) ? new Spot(Coordinate.CELL, constant(), true) : spotOfCell();
    }

    private Spot spotOfCell() {
        return hasRows && dice.oneIn(2) ? new Spot(Coordinate.Y, Coordinate.X, true) : Spot.OF_CELL;
    }

    /** An owned one that moves with the innermost loop. */
    Spot walkedSpot(Place place) {
        if (place.counters.isEmpty()) {
            return spotOfCell();
        }
        Coordinate counter = place.counters.getLast();
        return counter.axis() == Axis.ENTRIES
                ? new Spot(counter, Coordinate.NONE, true)
                : new Spot(Coordinate.CELL, counter, true);
    }

    private Spot spot(Place place) {
        if (place.counters.isEmpty() || dice.oneIn(6)) {
            return spotOutsideLoops(place);
        }
        Coordinate counter = dice.oneIn(5) ? dice.pick(place.counters) : place.counters.getLast();
        if (counter.axis() == Axis.ENTRIES) {
            return new Spot(counter, dice.oneIn(5) ? constant() : Coordinate.NONE, true);
        }
        Coordinate outer = place.counters.getFirst();
        return switch (dice.between(0, 9)) {
            case 0, 1 -> new Spot(counter, Coordinate.NONE, false);
            case 2, 3 -> new Spot(counter, hasRows ? Coordinate.X : Coordinate.CELL, false);
            case 4, 5 -> new Spot(hasRows ? Coordinate.Y : Coordinate.CELL, counter, !hasRows);
            case 6 -> new Spot(counter, outer.axis() == Axis.ENTRIES || dice.oneIn(2) ? constant() : outer, false);
            case 7 ->
                counter.axis() == Axis.LENGTH
                        ? Spot.shared(Axis.WINDOW, "(i + " + counter.text() + ")")
                        : new Spot(counter, constant(), false);
            default -> new Spot(Coordinate.CELL, counter, true);
        };
    }

    private Spot spotOutsideLoops(Place place) {
        if (place.isInterior && dice.oneIn(2)) {
            return new Spot(Coordinate.Y, new Coordinate(Axis.WIDTH, dice.pick("(x - 1)", "(x + 1)")), false);
        }
        return switch (isPlain ? -1 : dice.between(0, 15)) {
            case 0 -> new Spot(Coordinate.CELL, constant(), true);
            case 1 -> hasRows ? haloOfGrid() : haloOfCells();
            case 2 -> new Spot(constant(), Coordinate.NONE, false);
            case 3 ->
                Spot.shared(
                        Axis.CELLS,
                        dice.pick(
                                "(cells - 1 - i)",
                                "(i / 2)",
                                "Math.min(i + 1, cells - 1)",
                                "Math.max(i - 1, 0)",
                                "(i & -4)"));
            case 4 ->
                hasRows
                        ? new Spot(dice.pick(List.of(Coordinate.X, Coordinate.Y)), Coordinate.NONE, false)
                        : haloOfCells();
            default -> spotOfCell();
        };
    }

    private Spot haloOfCells() {
        return Spot.shared(Axis.CELLS_AND_HALO, near("i"));
    }

    private Spot haloOfGrid() {
        return new Spot(
                new Coordinate(Axis.HEIGHT_AND_HALO, near("y")), new Coordinate(Axis.WIDTH_AND_HALO, near("x")), false);
    }

    private String near(String position) {
        return "(" + position + (dice.oneIn(10) ? " + mode.shift" : dice.pick("", " + 1", " + 2")) + ")";
    }

    private Coordinate constant() {
        return new Coordinate(Axis.FEW, "" + dice.between(0, few - 1));
    }
}
