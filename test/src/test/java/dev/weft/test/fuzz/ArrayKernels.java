package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import dev.weft.test.fuzz.Place.Coordinate;
import dev.weft.test.fuzz.Place.Spot;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Kernels of the shapes that the optimiser looks for. Each works on a grid of cells, {@code w} by {@code h}, and writes
 * only elements that belong to cell {@code i}, at {@code x} and {@code y}.
 */
final class ArrayKernels {
    /** How items come by their cells. */
    enum Frame {
        /** The range is the grid. */
        EXACT,

        /** The range may be larger. */
        GUARDED,

        /** Each item strides over the cells. */
        STRIDING,

        /** Each group or sub-group does, and its items share out the loops. */
        TEAMS
    }

    final Frame frame;
    final int rank;
    final boolean hasRows;
    final boolean isChecked;
    final Accesses accesses;
    final Computations computations;

    /** The shape that launches must ask for, if any. */
    final List<Integer> groups;

    final RandomKernel kernel;

    private final Dice dice;
    private final Family family;
    private final Primitive number;
    private final boolean hasSubGroups;

    ArrayKernels(Family family, long seed) {
        this.family = family;
        dice = new Dice(seed ^ (long) family.name().hashCode() << 32);
        frame = family == Family.GROUPS
                ? dice.pick(List.of(Frame.GUARDED, Frame.TEAMS))
                : dice.oneIn(10) ? Frame.STRIDING : dice.pick(List.of(Frame.EXACT, Frame.EXACT, Frame.GUARDED));
        rank = frame == Frame.STRIDING || frame == Frame.TEAMS ? 1 : dice.pick(List.of(1, 1, 1, 2, 2, 2, 3));
        hasRows = rank > 1 || dice.oneIn(6);
        hasSubGroups = frame == Frame.TEAMS && !dice.oneIn(3);
        // Without checks, local arrays would not start as zeros.
        isChecked = (family == Family.GROUPS && frame != Frame.TEAMS) || !dice.oneIn(10);
        accesses = new Accesses(dice, new Dice(seed), hasRows);
        number = accesses.number;
        computations = new Computations(dice, accesses, family != Family.ELEMENTWISE);
        List<Integer> shape = (family == Family.GROUPS ? dice.oneIn(8) : !dice.oneIn(5)) ? List.of() : shape();
        boolean isDeclared = dice.oneIn(2);
        groups = isDeclared ? List.of() : shape;
        kernel = new RandomKernel(family, seed, List.of(), members(isDeclared ? shape : List.of()));
    }

    /** No sub-group of a team is partial. */
    private List<Integer> shape() {
        return switch (rank) {
            case 1 -> List.of(hasSubGroups ? 64 : dice.pick(List.of(7, 8, 16, 24, 32, 64)));
            case 2 -> dice.pick(List.of(List.of(8, 4), List.of(4, 4), List.of(16, 2), List.of(5, 3)));
            default -> dice.pick(List.of(List.of(4, 2, 2), List.of(8, 2, 1)));
        };
    }

    private Code members(List<Integer> declaredGroups) {
        List.of("cells", "w", "h", "n", "m", "stride", "top").forEach(name -> computations.types.put(name, "int"));
        computations.types.put("s", number.toString());
        computations.types.put("mode", "Mode");
        List<String> parameters = new ArrayList<>(List.of(family == Family.GROUPS ? "GroupItem it" : "WorkItem it"));
        computations.types.forEach((name, type) -> parameters.add(type + " " + name));
        computations.types.put("i", dice.oneIn(3) ? "long" : "int");
        List.of("x", "y").forEach(name -> computations.types.put(name, "int"));
        Place place = new Place();
        place.values.add("s");
        Code body = frame == Frame.TEAMS ? teams(place) : family == Family.GROUPS ? tiles(place) : items(place);
        accesses.operands.forEach(operand -> parameters.add(operand.type() + " " + operand.name));
        return Code.of(
                """
                static final int FEW = #;
                public record Cell(#) {}
                public enum Mode {
                NEAR(0), MIDDLE(1), FAR(2);
                final int shift;
                Mode(int shift) { this.shift = shift; }
                }
                #@Kernel(groupSize = {#}, checked = #)
                public static void run(#) {
                #}
                """,
                accesses.few,
                Code.commas(IntStream.range(0, accesses.fields.size())
                        .mapToObj(field -> accesses.fields.get(field) + " c" + field)
                        .toList()),
                computations.helpers,
                Code.commas(declaredGroups),
                isChecked,
                Code.commas(parameters),
                body);
    }

    private String cellType() {
        return computations.types.get("i");
    }

    private String coordinatesOfCell() {
        return hasRows ? "int x = (int) (i % w);\nint y = (int) (i / w);\n" : "int x = (int) i;\nint y = 0;\n";
    }

    private String position() {
        String index = cellType().equals("int") ? "(int) it.index()" : "it.index()";
        if (rank == 1) {
            return cellType() + " i = " + dice.pick(index, "it.x()") + ";\n" + coordinatesOfCell();
        }
        String row = cellType().equals("int") ? "y" : "(long) y";
        return "int x = it.x();\nint y = %s;\n%s i = %s;\n"
                .formatted(
                        rank == 2 ? "it.y()" : "it.z() * it.sizeY() + it.y()",
                        cellType(),
                        frame == Frame.EXACT
                                ? dice.pick(index, row + " * it.sizeX() + x", row + " * w + x")
                                : row + " * w + x");
    }

    private String guard() {
        return rank == 1 ? "i < cells" : "x < w && y < h";
    }

    private Code items(Place place) {
        if (frame == Frame.STRIDING) {
            place.jumps.add("continue;");
            return Code.of(
                    "for (# i = it.x(); i < cells; i += it.sizeX()) {\n##}\n",
                    cellType(),
                    coordinatesOfCell(),
                    work(place));
        }
        place.jumps.add("return;");
        place.isInterior = hasRows && dice.oneIn(5);
        String position = position();
        if (frame == Frame.EXACT && !place.isInterior) {
            return Code.of("##", position, work(place));
        }
        String guard = guard() + (place.isInterior ? " && x > 0 && x < w - 1" : "");
        return Code.of(dice.pick("#if (#) {\n#}\n", "#if (!(#)) return;\n#"), position, guard, work(place));
    }

    private List<Code> work(Place place) {
        List<Code> body = new ArrayList<>();
        if (family == Family.ELEMENTWISE && dice.oneIn(3)) {
            return dice.repeat(1, 2, () -> accesses.store(place, () -> computations.value(place, dice.between(0, 2))));
        }
        body.addAll(dice.repeat(1, dice.oneIn(3) ? 2 : 1, () -> computations.accumulator(place)));
        body.addAll(dice.repeat(
                0, family == Family.ELEMENTWISE ? 3 : 1, () -> computations.step(place, dice.between(0, 2))));
        if (family != Family.ELEMENTWISE) {
            body.add(computations.loop(place, dice.pick(List.of(0, 0, 1, 1, 2))));
        }
        body.addAll(results(place));
        return body;
    }

    private List<Code> results(Place place) {
        Supplier<Code> total = () -> Code.of("(#)", String.join(" + ", place.accumulators));
        return List.of(dice.oneIn(4) ? accesses.update(place, total) : accesses.store(place, total));
    }

    /** Items with a cell each, which cooperate through local arrays. */
    private Code tiles(Place place) {
        List<Code> body = new ArrayList<>(List.of(
                Code.of("#boolean inside = it.inRange() && #;\nint local = it.localIndex();\n", position(), guard())));
        String sum = computations.declare(number, "sum");
        body.add(statement("# # = s;", number, sum));
        place.accumulators.add(sum);
        place.values.add(sum);
        body.addAll(dice.repeat(
                1,
                2,
                () -> dice.choice()
                        .add(2, () -> exchange(place))
                        .add(2, () -> tiledLoop(place))
                        .add(2, () -> histogram(place))
                        .make()));
        body.add(statement("if (inside) {\n#}", dice.oneIn(3) ? work(place) : results(place)));
        return Code.of("#", body);
    }

    private Code localArray(String name, Primitive element, String length) {
        return Code.of("#Array # = it.local#s(#);\n", element.capitalized(), name, element.capitalized(), length);
    }

    private Code exchange(Place place) {
        String tile = computations.declare(number.capitalized() + "Array", "tile");
        Code own = computations.value(place, 1);
        String other = dice.pick(
                "local + 1",
                "it.groupSize() - 1 - local",
                "(local + 3) % it.groupSize()",
                "it.localX() * it.groupSizeY() + it.localY()",
                "it.subGroup().index() * it.subGroup().size() + it.subGroup().lane()");
        String halving = """
                for (int half%1$s = it.groupSize() / 2; half%1$s > 0; half%1$s >>= 1) {
                if (local < half%1$s) %1$s.set(local, %1$s.get(local) + %1$s.get(local + half%1$s));
                it.barrier();
                }
                """.formatted(tile);
        return statement(
                "##.set(local, inside ? # : s);\nit.barrier();\n##",
                localArray(tile, number, "it.groupSize()" + (other.equals("local + 1") ? " + 1" : "")),
                tile,
                own,
                dice.oneIn(3) ? halving : "",
                computations.accumulation(place, Code.of("#.get(#)", tile, other)));
    }

    private Code tiledLoop(Place place) {
        String tile = computations.declare(number.capitalized() + "Array", "tile");
        String base = computations.declare("int", "base");
        String counter = computations.declare("int", "j");
        Place inner = computations.within(place, Axis.LENGTH, "(" + base + " + " + counter + ")");
        String staged = tile + ".get(" + counter + ")";
        Code product = computations.accumulation(inner, Code.of("# * #", staged, computations.value(inner, 0)));
        inner.values.add(staged);
        return statement(
                """
                #for (int # = 0; # < n; # += it.groupSize()) {
                if (# + local < n) #.set(local, #);
                it.barrier();
                if (inside) for (int # = 0; # < Math.min(it.groupSize(), n - #); #++) {
                ##}
                it.barrier();
                }
                """,
                localArray(tile, number, "it.groupSize()"),
                base,
                base,
                base,
                base,
                tile,
                accesses.input(Spot.shared(Axis.LENGTH, "(" + base + " + local)")),
                counter,
                counter,
                base,
                counter,
                product,
                dice.repeat(0, 1, () -> computations.step(inner, 0)));
    }

    private Code histogram(Place place) {
        String bins = computations.declare("IntArray", "tally");
        String counter = computations.declare("int", "j");
        String bin = computations.declare("int", "bin");
        Place inner = computations.within(place, Axis.LENGTH, counter);
        String operation = dice.pick("Add", "Add", "Xor", "Max");
        return statement(
                """
                #for (int # = 0; # < (inside ? n : 0); # += #) {
                #}
                it.barrier();
                for (int # = local; # < m; # += it.groupSize()) {
                #}
                """,
                localArray(bins, Primitive.INT, dice.pick("m", "m", "32")),
                counter,
                counter,
                counter,
                dice.pick("1", "1", "stride"),
                computations.linked(
                        inner,
                        link -> statement(
                                "#.atomic#(#, (int) #);",
                                bins,
                                operation,
                                link,
                                dice.oneIn(2) ? "1" : computations.value(inner, 0))),
                bin,
                bin,
                bin,
                accesses.count(bin, "Add", Code.of("#.get(#)", bins, bin)));
    }

    private Code teams(Place place) {
        place.isInTeam = true;
        String team = hasSubGroups ? "it.subGroup()" : "it";
        Code start = computations.accumulator(place);
        String sum = place.accumulators.getFirst();
        Code loop = dice.oneIn(3)
                ? computations.overEntries(place, " + lane", "lanes", dice.between(0, 1))
                : overLanes(place, inner -> computations.block(inner, dice.between(0, 1)));
        Code combined = statement(
                "# = #.reduce#(#, (p, q) -> " + computations.combination + ");",
                sum,
                team,
                number.capitalized(),
                sum,
                "p",
                "q");
        place.values.add(sum);
        List<Code> after = new ArrayList<>(
                List.of(statement("if (lane == 0) {\n#}", accesses.storeApart(Spot.OF_CELL, () -> Code.of(sum)))));
        after.addAll(dice.repeat(
                0,
                1,
                () -> overLanes(
                        place,
                        inner -> List.of(accesses.storeApart(
                                new Spot(Coordinate.CELL, inner.counters.getLast(), true),
                                () -> computations.value(inner, 1))))));
        return Code.of(
                "int lane = #;\nint lanes = #;\nfor (# i = #; i < cells; i += (int) #) {\n#####}\n",
                hasSubGroups ? team + ".lane()" : "it.localIndex()",
                hasSubGroups ? team + ".size()" : "it.groupSize()",
                cellType(),
                hasSubGroups ? "it.groupX() * it.subGroup().count() + it.subGroup().index()" : "it.groupX()",
                hasSubGroups ? "(it.groupCount() * it.subGroup().count())" : "it.groupCount()",
                coordinatesOfCell(),
                start,
                loop,
                combined,
                after);
    }

    private Code overLanes(Place place, Function<Place, List<Code>> body) {
        String counter = computations.declare("int", "j");
        return statement(
                "for (int # = lane; # < n; # += lanes) {\n#}",
                counter,
                counter,
                counter,
                body.apply(computations.within(place, Axis.LENGTH, counter)));
    }
}
