package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.Code.statement;

import dev.weft.test.fuzz.Operand.Role;
import dev.weft.test.fuzz.Place.Coordinate;
import dev.weft.test.fuzz.Place.Spot;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The values, branches, loops and helpers of one of the {@link ArrayKernels}. */
final class Computations {
    /** The types of the kernel's scalars and variables, for the helpers that take them. */
    final Map<String, String> types = new LinkedHashMap<>();

    final List<Code> helpers = new ArrayList<>();

    /** How the items of a team combine their values. It is exact in any order. */
    final String combination;

    /** The most loops of the launch's length that lie within one another. */
    int deepest;

    private final Dice dice;
    private final Accesses accesses;
    private final Primitive number;
    private final boolean divides;
    private final boolean hasLoops;
    private int names;

    Computations(Dice dice, Accesses accesses, boolean hasLoops) {
        this.dice = dice;
        this.accesses = accesses;
        this.hasLoops = hasLoops;
        number = accesses.number;
        divides = dice.oneIn(number == Primitive.FLOAT ? 2 : 4);
        combination = number.isIntegral() ? dice.pick("(# + #)", "(# ^ #)") : "Math.max(#, #)";
    }

    String declare(Object type, String stem) {
        String name = stem + names++;
        types.put(name, type.toString());
        return name;
    }

    Code accumulator(Place place) {
        String name = declare(number, "sum");
        Code code =
                statement("# # = #;", number, name, place.isInTeam || dice.oneIn(2) ? number.zero() : value(place, 0));
        place.accumulators.add(name);
        if (!place.isInTeam) {
            place.values.add(name);
        }
        return code;
    }

    List<Code> block(Place place, int depth) {
        List<Code> body = new ArrayList<>(dice.repeat(0, depth > 0 ? 2 : 1, () -> step(place, depth)));
        body.add(effect(place));
        return body;
    }

    Code step(Place place, int depth) {
        boolean mayLoop = hasLoops && depth > 0 && place.counters.size() < 3;
        return dice.choice()
                .add(8, () -> effect(place))
                .add(6, () -> declaration(place))
                .addIf(depth > 0, 3, () -> statement("if (#) {\n#}", condition(place), block(place.inner(), depth - 1)))
                .addIf(
                        depth > 0,
                        2,
                        () -> statement(
                                "if (#) {\n#} else {\n#}",
                                condition(place),
                                block(place.inner(), 0),
                                block(place.inner(), 0)))
                .addIf(!place.jumps.isEmpty(), 1, () -> statement("if (#) #", condition(place), dice.pick(place.jumps)))
                .addIf(mayLoop, 5, () -> loop(place, depth - 1))
                .addIf(depth > 0, 2, () -> accumulation(place, helper(place, depth - 1)))
                .make();
    }

    private Code effect(Place place) {
        boolean mayStore = !place.isInTeam;
        return dice.choice()
                .add(14, () -> accumulation(place, value(place, dice.between(1, 2))))
                .add(
                        2,
                        () -> Code.of(
                                "#",
                                accesses.neighbours(place).stream()
                                        .map(load -> accumulation(place, load))
                                        .toList()))
                .addIf(mayStore, 4, () -> accesses.store(place, () -> value(place, 1)))
                .addIf(mayStore, 3, () -> accesses.update(place, () -> value(place, 1)))
                .addIf(mayStore && place.counters.isEmpty(), 1, () -> accesses.storeNeighbours(() -> value(place, 0)))
                .add(1, () -> linked(place, link -> accumulation(place, accesses.gather(link))))
                .add(
                        1,
                        () -> linked(
                                place, link -> accesses.count(link, dice.pick("Add", "Add", "Max"), value(place, 0))))
                .make();
    }

    /** With the guard, a bad link is no fault. */
    Code linked(Place place, Function<String, Code> use) {
        String link = declare("int", "link");
        String guard =
                dice.pick("", "", "if (%s < m) ", "if (%1$s >= 0 && %1$s < m) ").formatted(link);
        return statement("int # = #;\n#{\n#}", link, accesses.link(place), guard, use.apply(link));
    }

    Code accumulation(Place place, Code value) {
        String sum = dice.pick(place.accumulators);
        if (place.isInTeam) {
            return statement("# = " + combination + ";", sum, sum, value);
        }
        return dice.oneIn(2)
                ? statement("# += #;", sum, value)
                : statement("# = # * # + #;", sum, sum, number.isIntegral() ? "31" : "0.75f", value);
    }

    private Code declaration(Place place) {
        String name = declare(number, "v");
        Code code = dice.oneIn(4)
                ? statement(
                        "# # = #;\nif (#) # = #;",
                        number,
                        name,
                        value(place, 0),
                        condition(place),
                        name,
                        value(place, 1))
                : statement("# # = #;", number, name, value(place, 1));
        place.values.addAll(List.of(name, name));
        return code;
    }

    Code value(Place place, int depth) {
        if (depth == 0) {
            return dice.choice()
                    .add(12, () -> accesses.load(place))
                    .add(6, () -> term("#", dice.pick(place.values)))
                    .add(1, () -> term("((#) #)", number, position(place)))
                    .make();
        }
        Code left = value(place, depth - 1);
        return dice.choice()
                .add(10, () -> term("(# # #)", left, dice.pick("+", "-", "*", "*"), value(place, 0)))
                .add(1, () -> term("Math.#(#, #)", dice.pick("min", "max"), left, value(place, 0)))
                .add(1, () -> term("(# ? # : #)", condition(place), left, value(place, 0)))
                .addIf(number.isIntegral(), 1, () -> term("(# #)", left, dice.pick(">> 3", "& 255", "/ 3", "% 7")))
                .addIf(divides, 8, () -> quotient(place, left))
                .add(1, () -> function(left, value(place, 0)))
                .make();
    }

    /** A call of a new helper that takes only numbers, and so stays a routine until the optimiser copies it in. */
    private Code function(Code first, Code second) {
        String name = "function" + names++;
        String opening = dice.pick(
                "",
                "if (p > q) return q - p;\n",
                "if (p < 0) p = -p;\n",
                "for (int k = 0; k < 3; k++) p = p * q + k;\n");
        String result = divides && !number.isIntegral() ? "p / (q * q + 1)" : "p * q + p";
        helpers.add(statement("static # #(# p, # q) {\n#return #;\n}", number, name, number, number, opening, result));
        return term("#(#, #)", name, first, second);
    }

    private Code quotient(Place place, Code dividend) {
        if (number.isIntegral()) {
            return term(
                    "(# # #)",
                    dividend,
                    dice.pick("/", "%"),
                    accesses.integer(Role.DIVISORS, accesses.walkedSpot(place)));
        }
        Code root = term("((#) Math.sqrt(#(#)))", number, dice.oneIn(6) ? "" : "Math.abs", dividend);
        return dice.choice()
                .add(3, () -> term("(# / #)", dividend, value(place, 0)))
                .add(1, () -> root)
                .add(1, () -> term("(# / #)", value(place, 0), root))
                .make();
    }

    private Code term(String pattern, Object... arguments) {
        return Code.expression(number, pattern, arguments);
    }

    private String position(Place place) {
        return !place.counters.isEmpty() && !dice.oneIn(3)
                ? dice.pick(place.counters).text()
                : dice.pick("i", "x", "y");
    }

    private Code condition(Place place) {
        return dice.choice()
                .add(4, () -> Code.of("# > #", value(place, 0), dice.pick("0", "0", "s")))
                .add(
                        3,
                        () -> Code.of(
                                "# # #",
                                position(place),
                                dice.pick("<", "<=", ">", ">=", "!="),
                                dice.pick("m", "2", "w - 2", "x")))
                .add(1, () -> Code.of("(# & #) != 0", position(place), dice.pick("1", "3", "4")))
                .add(1, () -> Code.of(dice.pick("n > 7", "mode != Mode.NEAR", "s < 0")))
                .make();
    }

    /** A call of a new helper, which takes whatever it turns out to use. */
    private Code helper(Place outer, int depth) {
        Place place = outer.inner();
        List<String> known = List.copyOf(types.keySet());
        place.accumulators.clear();
        place.jumps.clear();
        Code start = accumulator(place);
        String result = place.accumulators.getFirst();
        place.jumps.add("return " + result + ";");
        Code body = Code.of(
                "##return #;\n",
                start,
                hasLoops && dice.oneIn(3) ? List.of(loop(place, 0)) : block(place, depth),
                result);
        Map<String, String> taken = new LinkedHashMap<>();
        known.forEach(name -> taken.put(name, types.get(name)));
        accesses.operands.forEach(operand -> taken.put(operand.name, operand.type()));
        taken.keySet().retainAll(List.of(Pattern.compile("\\W+").split(body.source())));
        String name = "helper" + names++;
        List<String> parameters = taken.keySet().stream()
                .map(used -> taken.get(used) + " " + used)
                .toList();
        helpers.add(statement("static # #(#) {\n#}", number, name, Code.commas(parameters), body));
        return term("#(#)", name, Code.commas(List.copyOf(taken.keySet())));
    }

    Code loop(Place place, int depth) {
        boolean isOpen = place.openLoops() < 2;
        boolean isFirst = place.counters.isEmpty();
        return dice.choice()
                .addIf(isOpen, 10, () -> rising(place, depth))
                .addIf(isOpen, 3, () -> falling(place, depth))
                .addIf(isOpen, 1, () -> nearTheEdge(place, depth))
                .addIf(isOpen && isFirst, 3, () -> overEntries(place, "", dice.pick("1", "1", "2"), depth))
                .addIf(isFirst && !place.isInTeam, 4, () -> nest(place))
                .addIf(isOpen && !place.isInTeam, 1, () -> overCarriedRows(place))
                .addIf(!place.isInTeam, 2, () -> untilEscape(place))
                .add(1, () -> {
                    String level = declare("int", "q");
                    return forLoop(
                            level, "1", "< FEW", dice.pick("*= 2", "<<= 1"), block(within(place, Axis.FEW, level), 0));
                })
                .add(3, () -> {
                    String counter = declare("int", "q");
                    return statement(
                            "for (#int # = 0; # < FEW; #++) {\n#}",
                            isFirst && depth == 0 && dice.oneIn(3) ? "@Unroll " : "",
                            counter,
                            counter,
                            counter,
                            block(within(place, Axis.FEW, counter), 0));
                })
                .make();
    }

    /** Its body repeats a part of its test, before or after the operand has changed. */
    private Code untilEscape(Place place) {
        String counter = declare("int", "q");
        Code start = value(place, 0);
        String point = declare(number, "z");
        Code square = term("(# * #)", point, point);
        Place inner = within(place, Axis.FEW, counter);
        inner.values.addAll(List.of(point, square.source()));
        Code move = statement("if (#) # = # - s;", condition(inner), point, square);
        List<Code> body = new ArrayList<>(block(inner, 0));
        body.add(dice.oneIn(2) ? 0 : body.size(), move);
        return statement(
                "# # = #;\n#",
                number,
                point,
                start,
                forLoop(counter, "0", "< FEW && " + square.source() + " < 900", "+= 1", body));
    }

    /** As in k-means, each round works a value out afresh from the cell's own row, and only then uses it. */
    private Code nest(Place place) {
        String round = counter();
        String column = counter();
        Place outer = within(place, Axis.LENGTH, round);
        Place afresh = outer.inner();
        afresh.accumulators.clear();
        afresh.values.retainAll(List.of("s"));
        Code start = accumulator(afresh);
        Place inner = within(afresh, Axis.LENGTH, column);
        Code own = accesses.input(accesses.walkedSpot(inner));
        Code other = accesses.input(new Spot(inner.counters.getLast(), outer.counters.getLast(), false));
        Code sweep = accumulation(inner, term("(# # #)", own, dice.pick("-", "*"), other));
        String result = inner.accumulators.getFirst();
        outer.values.addAll(List.of(result, result));
        List<Code> body = new ArrayList<>(List.of(
                start,
                forLoop(
                        column,
                        "0",
                        "< " + dice.pick("n", "n", "n", "n / 2", "Math.min(n, x)", round),
                        "+= " + dice.pick("1", "1", "2", "stride"),
                        List.of(dice.oneIn(4) ? statement("if (#) #", condition(inner), sweep) : sweep)),
                accumulation(outer, term("#", result))));
        body.addAll(dice.repeat(0, 2, () -> step(outer, dice.between(0, 1))));
        return dice.oneIn(4)
                ? forLoop(round, "n - 1", ">= 0", "-= " + dice.pick("1", "2"), body)
                : forLoop(round, "0", "< " + limit(place), "+= " + stride(place), body);
    }

    /** The inside of a loop. */
    Place within(Place place, Axis axis, String counter) {
        Place inner = place.inner();
        inner.counters.add(new Coordinate(axis, counter));
        inner.jumps.add("continue;");
        if (!place.isInTeam) {
            inner.jumps.add("break;");
        }
        deepest = Math.max(deepest, inner.openLoops());
        return inner;
    }

    private String counter() {
        return declare(dice.oneIn(4) ? "long" : "int", "j");
    }

    /** An outer counter that is less than n, or else the alternative. */
    private String outerOr(Place place, String alternative) {
        return place.counters.stream()
                .filter(counter -> counter.axis() == Axis.LENGTH)
                .map(counter -> "(int) " + counter.text())
                .findFirst()
                .orElse(alternative);
    }

    private String limit(Place place) {
        return switch (dice.between(0, 9)) {
            case 0 -> accesses.integer(Role.COUNTS, Spot.OF_CELL);
            case 1, 2 -> outerOr(place, "n");
            case 3 -> dice.pick("Math.min(n, x)", "Math.min(n, 12)", "n - y", "n / 2");
            default -> "n";
        };
    }

    private String stride(Place place) {
        return switch (dice.between(0, 15)) {
            case 0, 1 -> dice.pick("2", "3", "4");
            case 2 -> dice.pick("stride", "stride", "mode.shift + 1");
            case 3 -> outerOr(place, "(x & 1)") + " + 1";
            case 4 -> dice.oneIn(2) ? accesses.integer(Role.COUNTS, Spot.OF_CELL) + " / 8 + 1" : "stride";
            default -> "1";
        };
    }

    private Code forLoop(String counter, String start, String test, String step, List<Code> body) {
        return statement(
                "for (# # = #; # #; # #) {\n#}",
                types.get(counter),
                counter,
                start,
                counter,
                test,
                counter,
                step,
                body);
    }

    private Code rising(Place place, int depth) {
        String counter = counter();
        return forLoop(
                counter,
                dice.oneIn(4) ? dice.pick("1", "x & 3", outerOr(place, "2")) : "0",
                (dice.oneIn(4) ? "<= %s - 1" : "< %s").formatted(limit(place)),
                "+= " + stride(place),
                block(within(place, Axis.LENGTH, counter), depth));
    }

    private Code falling(Place place, int depth) {
        String counter = counter();
        boolean isAbove = dice.oneIn(2);
        return forLoop(
                counter,
                limit(place) + (isAbove ? "" : " - 1"),
                isAbove ? "> 0" : dice.pick(">= 0", ">= 0", ">= (x & 3)"),
                "-= " + stride(place),
                block(within(place, Axis.LENGTH, isAbove ? "(" + counter + " - 1)" : counter), depth));
    }

    /** The counter stops just short of wrapping, which one that was stepped several times at once would do. */
    private Code nearTheEdge(Place place, int depth) {
        String counter = counter();
        int step = dice.pick(List.of(1, 1, 2, 3));
        String edge = "(top - " + (step - 1) + ")";
        boolean rises = !dice.oneIn(3);
        String start = rises ? "(" + edge + " - n)" : "(n - " + edge + ")";
        String offset = rises ? "(" + counter + " - " + start + ")" : "(" + start + " - " + counter + ")";
        return forLoop(
                counter,
                start,
                (rises ? dice.pick("< %s", "<= %s - 1") : dice.pick("> -%s", ">= 1 - %s")).formatted(edge),
                (rises ? "+= " : "-= ") + step,
                block(within(place, Axis.LENGTH, offset), depth));
    }

    /** The limit is loaded once, or in the header. */
    Code overEntries(Place place, String offset, String step, int depth) {
        List<String> ends = accesses.entries();
        String end = declare("int", "end");
        String counter = counter();
        boolean isKept = dice.oneIn(2);
        Code loop = forLoop(
                counter,
                ends.getFirst() + offset,
                "< " + (isKept ? end : ends.getLast()),
                "+= " + step,
                block(within(place, Axis.ENTRIES, counter), depth));
        return isKept ? statement("int # = #;\n#", end, ends.getLast(), loop) : loop;
    }

    /** Rows of a private array, of which the variables change places on each round. */
    private Code overCarriedRows(Place place) {
        String grid = declare(number + "[][]", "grid");
        String last = declare(number + "[]", "last");
        String next = declare(number + "[]", "next");
        String counter = declare("int", "j");
        String column = declare("int", "q");
        Place inner = within(within(place, Axis.LENGTH, counter), Axis.FEW, column);
        String change = dice.pick(
                "var spare%2$s = %2$s;\n%2$s = %3$s;\n%3$s = spare%2$s;",
                "%2$s = %3$s;\n%3$s = %1$s[%4$s %% 3];", "if ((%4$s & 2) == 0) %2$s = %1$s[%4$s & 1];");
        return statement(
                "var # = new #[3][FEW];\nvar # = #[2];\nvar # = #[1];\n##",
                grid,
                number,
                last,
                grid,
                next,
                grid,
                forLoop(
                        counter,
                        "0",
                        "< " + limit(place),
                        "+= 1",
                        List.of(
                                statement(
                                        "for (#int # = 0; # < FEW; #++) {\n#[#] = #[#] + #;\n}",
                                        dice.pick("", "@Unroll "),
                                        column,
                                        column,
                                        column,
                                        next,
                                        column,
                                        last,
                                        dice.pick(column, "FEW - 1 - " + column),
                                        value(inner, 0)),
                                statement(change.formatted(grid, last, next, counter)))),
                accumulation(place, term("(#[0] - #[FEW - 1] * #[1][1])", last, next, grid)));
    }
}
