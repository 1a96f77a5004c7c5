package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Scope.Variable;
import dev.weft.test.fuzz.Type.Primitive;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the generators of one kernel's class share: the dice, each other, and what has been declared so far. */
final class Program {
    /** A static method, or one of the record that is its first parameter. It takes its buffers after the rest. */
    record Helper(String name, Type result, List<Type> parameters, List<Buffer> buffers, boolean hasReceiver) {}

    /** Names that mean something else in OpenCL C or in generated code. */
    private static final List<String> AWKWARD_NAMES = List.of(
            "kernel", "local", "global", "half", "uint", "dot", "min", "M_PI", "größe", "a$b", "float4", "signed",
            "item", "launch", "i", "x", "t0", "fault", "lane", "weft", "_0", "NAN");

    final Dice dice;
    final Values values;
    final Mixes mixes = new Mixes(this);
    final Expressions expressions = new Expressions(this);
    final Statements statements = new Statements(this);
    final Calls calls = new Calls(this);

    final References references = new References(this);
    final List<Type.Sealed> sealed = new ArrayList<>();
    final List<Type.Struct> records = new ArrayList<>();
    final List<Variable> tables = new ArrayList<>();
    final List<Helper> helpers = new ArrayList<>();

    /** Set for a kernel that may fault. */
    @Nullable
    Hazards hazards;

    private final List<String> unusedNames = new ArrayList<>(AWKWARD_NAMES);
    private int names;

    Program(long seed) {
        dice = new Dice(seed);
        values = new Values(dice);
    }

    String name(String stem) {
        return stem + names++;
    }

    String variableName() {
        boolean awkward = !unusedNames.isEmpty() && dice.oneIn(8);
        return awkward ? unusedNames.remove(dice.between(0, unusedNames.size() - 1)) : name("v");
    }

    Primitive primitive() {
        return dice.oneIn(2) ? promoted() : dice.pick(Primitive.ALL);
    }

    Primitive promoted() {
        return dice.pick(List.of(Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE));
    }

    /** Of a variable, a parameter or a result, which unlike a record's component need not fit in an array. */
    Type localType() {
        return references.isDeclared() && dice.oneIn(4) ? references.type() : valueType();
    }

    Type valueType() {
        if (!records.isEmpty() && dice.oneIn(6)) {
            return dice.pick(records);
        }
        return dice.oneIn(14) ? new Type.Suit() : primitive();
    }
}
